"""Parse the times that servers write. Each function raises ValueError for an invalid time."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

# As in 17/May/2015:10:05:03 +0000. Repeats are spelt out, which is quicker to match.
COMMON = r"\d\d/\w\w\w/\d\d\d\d:[0-2]\d:[0-5]\d:[0-5]\d [+-]\d\d\d\d"
# The bytes that may stand at each place of such a time.
COMMON_PLACES = [
    b"".join(re.findall(each, bytes(range(256))))
    for each in re.findall(rb"\[.+?\]|\\?.", COMMON.encode())
]
COMMON_HOUR = slice(len("17/May/2015:10"))
ISO = r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d++)?(?:Z|[+-]\d\d:?\d\d)"
EPOCH = r"\d{9,19}+(?:\.\d++)?"
MONTHS = {
    name: f"{number:02}"
    for number, name in enumerate(
        ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"), 1
    )
}
# HAProxy leaves out the zone.
COMMON_TEXT = re.compile(r"\[?(\d\d/\w\w\w/\d{4}:\d\d:\d\d:\d\d(?: [+-]\d{4})?)\]?")
YEAR_FIRST = re.compile(r"\d{4}[-/]\d\d[-/]\d\d[T ]\d")
# In seconds, this would be in the year 5138. Anything larger is in a finer unit.
LARGEST_SECONDS = 1e11


def read_common(stamp: bytes) -> datetime:
    text = stamp.decode()
    month = MONTHS.get(text[3:6].lower())
    return datetime.fromisoformat(f"{text[7:11]}-{month}-{text[:2]}T{text[12:20]}{text[21:]}")


def are_common(stamps: Sequence[bytes]) -> bool:
    """Whether these texts, which have the right length, all match `COMMON`."""
    joined, size = b"".join(stamps), len(COMMON_PLACES)
    return not any(joined[n::size].translate(None, each) for n, each in enumerate(COMMON_PLACES))


def share_an_offset(stamps: Sequence[bytes]) -> bool:
    """Whether these Common Log Format times all have the same UTC offset."""
    return bool(stamps) and b"".join(stamps).count(stamps[0][20:]) == len(stamps)


def seconds_past_hour(stamp: bytes) -> int:
    """The seconds past the hour of a Common Log Format time."""
    return 60 * int(stamp[15:17]) + int(stamp[18:20])


def read_any(stamp: Any) -> datetime:
    """Parse ISO 8601 and its variants, the Common Log Format, or a Unix time in any unit."""
    text = stamp.decode() if isinstance(stamp, bytes) else stamp
    if isinstance(text, str):
        if YEAR_FIRST.match(text):
            return datetime.fromisoformat(text.replace("/", "-").removesuffix(" UTC"))
        if found := COMMON_TEXT.fullmatch(text):
            return read_common(found[1].encode())
    seconds = float(text)
    for _ in ("milli", "micro", "nano"):
        if seconds > LARGEST_SECONDS:
            seconds /= 1000
    if not 0 <= seconds <= LARGEST_SECONDS:
        raise ValueError("not a time")
    return datetime.fromtimestamp(seconds, UTC)


def read_as(layout: str, stamp: bytes) -> datetime:
    """Parse by a strptime layout. The caller supplies the zone, if the layout has none."""
    return datetime.strptime(stamp.decode(), layout)  # noqa: DTZ007
