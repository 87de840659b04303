"""Tell page views and assets from a log's other requests."""

import re
from collections.abc import Callable
from itertools import repeat
from operator import getitem
from typing import TypeVar

from etl.subjects.usage.logs.formats.format import Requests

# Plain numbers, which are quickest to count. Staged views are in this order.
KINDS = OTHER, PAGE, CACHED_PAGE, ASSET, FILTERED_ASSET = range(5)
REQUESTS = (OTHER, PAGE, CACHED_PAGE, ASSET)
PAGES = (PAGE, CACHED_PAGE)
# How a method or a status changes each kind of target.
Effect = dict[int, int]
UNCHANGED = {OTHER: OTHER, PAGE: PAGE, ASSET: ASSET}
CACHED = UNCHANGED | {PAGE: CACHED_PAGE}
NOT_SERVED = dict.fromkeys(UNCHANGED, OTHER)

Answer = TypeVar("Answer")
MOST_BYTES_REMEMBERED, BYTES_AN_ANSWER = 32 * 1024 * 1024, 100

# The method and the path in a request line, a URL or a target, without its query.
TARGET = re.compile(rb"(?:([A-Z_-]++) )?(?:\w++://[^/ ]*+)?([^ ?#]*+)")
ASSET_TYPES = frozenset(
    b"css js mjs cjs wasm apng avif bmp gif heic jpeg jpg jxl png svg svgz tif tiff webp "
    b"eot otf ttf woff woff2".split()
)
OTHER_FILE_TYPES = frozenset(
    b"ico cur map webmanifest json geojson xml xsl rss atom txt csv tsv ics env ini log sql bak "
    b"pdf epub doc docx xls xlsx ppt pptx odt ods odp rtf psd swf glb gltf "
    b"7z bz2 gz rar tar tgz xz zip zst apk bin deb dmg exe gem iso jar msi pkg rpm whl "
    b"aac avi flac m3u8 m4a m4s m4v mkv mov mp3 mp4 mpd oga ogg ogv opus ts vtt wav webm".split()
)
# Next.js serves a site's images here.
ASSET_PATHS = (b"/_next/image", b"/_next/image/")
# Icons prove no browser: scanners fetch them, and they stay on the site when assets move to a CDN.
ICON = re.compile(rb"favicon|apple-touch-icon|android-chrome-|mstile-")


def kinds_of(requests: Requests) -> list[int]:
    """The kind of each request. A field that is lacking, or empty, passes its test."""
    asked = map(_asked_for.__getitem__, requests.targets or repeat(b"", len(requests.lines)))
    for column, effects in ((requests.methods, _by_method), (requests.statuses, _by_status)):
        if column:
            asked = map(getitem, map(effects.__getitem__, column), asked)
    return list(asked)


def _kind_of_target(target: bytes) -> int:
    method, path = found.groups() if (found := TARGET.match(target)) else (None, b"")
    # A connection that sent no request is logged as - or as escaped bytes.
    if method not in (b"GET", None) or path.startswith((b"-", b"\\")):
        return OTHER
    name = path.partition(b";")[0].rpartition(b"/")[2].lower()
    _, dot, ending = name.rpartition(b".")
    if (dot and ending in ASSET_TYPES) or path in ASSET_PATHS:
        return OTHER if ICON.match(name) else ASSET
    return OTHER if (dot and ending in OTHER_FILE_TYPES) or path.startswith(b"/.") else PAGE


def _effect_of_method(method: bytes) -> Effect:
    return UNCHANGED if method.upper() in (b"GET", b"") else NOT_SERVED


def _effect_of_status(status: bytes) -> Effect:
    if status == b"304":
        return CACHED
    return UNCHANGED if status[:1] in (b"2", b"") else NOT_SERVED


class _Remembered(dict[bytes, Answer]):
    """A cache of a function's results. Unlike with lru_cache, a hit costs only a dict look-up."""

    def __init__(self, function: Callable[[bytes], Answer]) -> None:
        self._function, self._bytes = function, 0

    def __missing__(self, text: bytes) -> Answer:
        self._bytes += BYTES_AN_ANSWER + len(text)
        if self._bytes > MOST_BYTES_REMEMBERED:
            self.clear()
            self._bytes = 0
        # Keeping the text itself would leave gaps in memory, over which later blocks are scattered.
        answer = self[bytes(memoryview(text))] = self._function(text)
        return answer


_asked_for = _Remembered(_kind_of_target)
_by_method, _by_status = _Remembered(_effect_of_method), _Remembered(_effect_of_status)
