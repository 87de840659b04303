"""Replies that a browser can keep and revalidate."""

import hashlib
from collections.abc import Mapping

from fastapi import Request, Response


def validated(request: Request, text: str, media_type: str, headers: Mapping[str, str]) -> Response:
    """`text` with an ETag, or 304 if the browser has it.

    The tag is made from the reply itself, so it cannot be stale, whatever changed the answer:
    a load, midnight or a new release.
    """
    tag = hashlib.sha256(repr((media_type, headers, text)).encode()).hexdigest()[:32]
    # Weak, because gzip changes the bytes.
    headers = {**headers, "ETag": f'W/"{tag}"'}
    held = request.headers.get("if-none-match", "").split(",")
    if {f'"{tag}"', "*"} & {each.strip().removeprefix("W/") for each in held}:
        return Response(status_code=304, headers=headers)
    return Response(text, media_type=media_type, headers=headers)
