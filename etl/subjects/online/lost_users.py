"""Tell a log that has stopped naming its users from one whose users have gone home.

Users leave a few at a time, and their requests' lines leave with them. When only the lines with
tokens stop, several users vanish at once and the log stays busy.
"""

from collections import deque
from collections.abc import Set
from itertools import islice
from typing import NamedTuple

from etl.subjects.online.active_users import ActiveUser

MINUTE = 60
FEWEST_USERS = 5
# How many times longer than usual a gap must be, and how many times quieter a night.
FAR = 10


class _Block(NamedTuple):
    time: float
    lines: int
    sightings: int
    some_users: tuple[ActiveUser, ...]


class LostUsers:
    """Watches one log."""

    def __init__(self) -> None:
        self._latest: deque[_Block] = deque()
        # The minute up to the last user, and the number of lines since.
        self._before: list[_Block] = []
        self._gap = 0
        self._is_lost = False

    def is_shown_by(self, lines: int, users: Set[ActiveUser], now: float) -> bool:
        """Whether the log is in doubt after so many new lines, which name these users."""
        self._latest.append(_Block(now, lines, len(users), tuple(islice(users, FEWEST_USERS))))
        while self._latest[0].time <= now - MINUTE:
            self._latest.popleft()
        if users:
            self._before, self._gap, self._is_lost = list(self._latest), 0, False
        else:
            self._gap += lines
            self._is_lost = self._is_lost or self._is_busy_without_users()
        return self._is_lost

    def _is_busy_without_users(self) -> bool:
        if len({user for block in self._before for user in block.some_users}) < FEWEST_USERS:
            return False
        lines = sum(block.lines for block in self._before)
        usual_gap = lines / sum(block.sightings for block in self._before)
        latest = min(self._gap, sum(block.lines for block in self._latest))
        return self._gap >= FAR * usual_gap and FAR * latest >= lines
