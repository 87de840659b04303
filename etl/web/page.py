"""The page's static files, served so that a browser fetches each one only once."""

import hashlib
import mimetypes
import re
from pathlib import Path
from urllib.parse import quote

from fastapi import HTTPException, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.staticfiles import StaticFiles
from starlette.types import Scope

from etl.web.replies import validated

INDEX = "index.html"
VERSIONED = re.compile(r"v/([0-9a-f]{16})/(.+)")
LINK = re.compile(r'\b(src|href)="([^"]+)"')
IMMUTABLE = {"Cache-Control": "private, max-age=31536000, immutable"}


class PageFiles:
    """A folder's files as they are now, and a version that is a hash of them all."""

    def __init__(self, folder: Path) -> None:
        self.files = {
            path.relative_to(folder).as_posix(): path.read_bytes()
            for path in sorted(folder.rglob("*"))
            if path.is_file() and not path.is_symlink()
        }
        digest = hashlib.sha256()
        for name, content in self.files.items():
            digest.update(f"{name!r}{len(content)}:".encode() + content)
        self.version = digest.hexdigest()[:16]

    def index(self) -> str:
        """The page, linked to this version's files. Relative imports inherit the prefix."""

        def versioned(link: re.Match[str]) -> str:
            attribute, name = link.groups()
            return f'{attribute}="v/{self.version}/{name}"' if name in self.files else link[0]

        return LINK.sub(versioned, self.files[INDEX].decode())


class Page(StaticFiles):
    """Each file is at its own path, and also under `v/<version>/`, where it never changes.

    So a page that stays open through an upgrade cannot mix the modules of two releases.
    """

    def __init__(self, directory: Path) -> None:
        super().__init__(directory=directory, html=True)
        self._folder = directory
        self._current = PageFiles(directory)

    async def get_response(self, path: str, scope: Scope) -> Response:
        if scope["method"] in ("GET", "HEAD"):
            if path in (".", INDEX):
                current = await self._refresh()
                return validated(Request(scope), current.index(), "text/html", {})
            if found := VERSIONED.fullmatch(Path(path).as_posix()):
                return await self._versioned(*found.groups())
        response = await super().get_response(path, scope)
        # A folder's redirect must be relative, since a proxy may add a prefix or TLS.
        if "location" in response.headers:
            query = scope["query_string"].decode("latin-1")
            folder = quote(scope["path"].rpartition("/")[2])
            response.headers["location"] = f"./{folder}/{'?' if query else ''}{query}"
        return response

    async def _refresh(self) -> PageFiles:
        self._current = await run_in_threadpool(PageFiles, self._folder)
        return self._current

    async def _versioned(self, version: str, name: str) -> Response:
        # Another server behind the same proxy may have read the folder more recently.
        current = self._current if version == self._current.version else await self._refresh()
        if version != current.version or name not in current.files:
            raise HTTPException(404)
        media_type, _ = mimetypes.guess_type(name)
        return Response(current.files[name], media_type=media_type, headers=IMMUTABLE)
