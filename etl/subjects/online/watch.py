"""Follow the logs and poll the table sources until told to stop."""

import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from zlib import crc32

from etl.config import Settings
from etl.config.online import OnlineSettings
from etl.db import schema
from etl.db.warehouse import Warehouse, connect
from etl.errors import EtlError, UsageError
from etl.feeds.files.follow import Follower
from etl.subjects.online import viewlog
from etl.subjects.online.active_users import Buffer
from etl.subjects.online.flusher import Flusher, OutageLog
from etl.subjects.online.format_change import FormatChange
from etl.subjects.online.lost_users import LostUsers
from etl.subjects.online.matchers import Matcher, matcher_for
from etl.subjects.online.store import Heartbeat, Store, heartbeat_timeout
from etl.words import printable

Tell = Callable[[str], None]
MOST_HELD = 500_000
SECONDS_BETWEEN_LOOKS = 0.1
# A reader that has not polled its files for this long is stuck, or has none.
LONGEST_LOOK_SECONDS = 3
SECONDS_BETWEEN_POLLS = 5
# A slow source is asked less often, so that it is busy for about a tenth of the time.
REST_PER_SECOND_OF_POLL = 10
SECONDS_TO_STOP = 5
SECONDS_BETWEEN_REPEATS = 300
LINES_BEFORE_DOUBT = 1000
LONGEST_NAME = 200


@contextmanager
def open_for_watching(settings: Settings) -> Iterator[Warehouse]:
    """Creates or upgrades the warehouse only if it must, so a watcher's role needs few rights."""
    with connect(settings, create=True) as warehouse:
        try:
            with warehouse.reading() as connection:
                schema.require_current(connection)
        except EtlError:
            with warehouse.writing() as connection:
                schema.upgrade(connection, settings, create=True)
        yield warehouse


def watch(settings: Settings, back: int, say: Tell, warn: Tell) -> None:
    """Watch until KeyboardInterrupt, and write what was read before returning."""
    sources, paths = viewlog.sources_of(settings), settings.online.paths
    if not (sources or paths):
        raise UsageError(
            f"There is nothing to watch: no [online] paths and no table source are set in "
            f"{settings.origin} or in ETL_SOURCE_URL; set one, or name a log."
        )
    if not paths:
        _refuse_wrong_settings(settings, sources)
    seldom = _without_repeats(warn)
    matcher, stop = matcher_for(settings.online, seldom), threading.Event()
    with (
        Follower(paths, back, settings.online.window_seconds, seldom) as follower,
        open_for_watching(settings) as warehouse,
    ):
        logs = _Logs(follower, matcher, seldom)
        # The first report must know whether the logs can be read.
        logs.read()
        tasks = [partial(_poll, warehouse, name, stop, warn) for name in sources]
        if paths:
            flusher = Flusher(Store(warehouse), "log", logs.buffer, warn, _name_of(settings.online))
            tasks.append(partial(flusher.run, stop, logs.is_reading))
        with _running(tasks, stop):
            watched = [*map(str, paths), *(f"source {name}" for name in sources)]
            say(f"Watching {', '.join(watched)} (Ctrl-C stops it).")
            while True:
                logs.read()
                time.sleep(SECONDS_BETWEEN_LOOKS)


def _name_of(settings: OnlineSettings) -> str:
    """The watcher's name: stable across restarts, and distinct if it would see other users."""
    name = printable(", ".join(sorted(map(str, settings.paths))))
    reading = settings.delimiter or settings.pattern or settings.matcher
    if len(name) > LONGEST_NAME or reading:
        return f"{name[:LONGEST_NAME]} ({crc32(ascii((name, reading)).encode()):08x})"
    return name


def _refuse_wrong_settings(settings: Settings, sources: Iterable[str]) -> None:
    """Fail early on wrong settings. A source that is only down may come back, so is let be."""
    for name in sources:
        try:
            viewlog.ask(name, settings)
        except UsageError:
            raise
        except EtlError:
            continue


@contextmanager
def _running(tasks: Sequence[Callable[[], None]], stop: threading.Event) -> Iterator[None]:
    """Run the tasks in threads. Their shutdown is timed, in case a database hangs."""
    threads = [threading.Thread(target=task, daemon=True) for task in tasks]
    try:
        for thread in threads:
            thread.start()
        yield
    except KeyboardInterrupt:
        pass
    finally:
        stop.set()
        limit = time.monotonic() + SECONDS_TO_STOP
        for thread in filter(threading.Thread.is_alive, threads):
            thread.join(max(0, limit - time.monotonic()))


class _Logs:
    def __init__(self, follower: Follower, matcher: Matcher, warn: Tell) -> None:
        self._follower, self._matcher, self._warn = follower, matcher, warn
        self.buffer = Buffer(MOST_HELD)
        self._looked_at = float("-inf")
        self._format = FormatChange(matcher)
        self._lost: dict[Path, LostUsers] = defaultdict(LostUsers)
        # None once a line has matched.
        self._unmatched: int | None = 0

    def is_reading(self) -> bool:
        return (
            time.monotonic() - self._looked_at < LONGEST_LOOK_SECONDS and not self._matches_nothing
        )

    @property
    def _matches_nothing(self) -> bool:
        """Whether many lines have been read and none has matched."""
        return (self._unmatched or 0) >= LINES_BEFORE_DOUBT

    def read(self) -> None:
        for data in self._follower.blocks():
            text, path = data.decode(errors="replace"), self._follower.path
            found = set(self._matcher(text))
            users, lines = set(filter(None, found)), data.count(b"\n")
            self.buffer.add(users)
            if self._unmatched is not None:
                self._unmatched = None if found else self._unmatched + lines
            has_lost_users = self._lost[path].is_shown_by(lines, users, time.monotonic())
            if self._format.is_shown_by(path, text, has_match=bool(found)) or has_lost_users:
                self.buffer.lost_at = time.monotonic()
                if not self._matches_nothing:
                    self._warn(
                        f"The latest lines of {path} name no user, so the count may be too low; "
                        "if its format has changed, check delimiter, pattern or matcher."
                    )
        if self._matches_nothing:
            self._warn(
                "No line of the logs has matched so far, so no count is reported; "
                "check delimiter, pattern or matcher under [online]."
            )
        if self._follower.has_files:
            self._looked_at = time.monotonic()
        if self._follower.is_missing_some:
            self.buffer.lost_at = time.monotonic()


def _poll(warehouse: Warehouse, name: str, stop: threading.Event, warn: Tell) -> None:
    store = Store(warehouse)
    window = store.window_seconds
    shortest = min(SECONDS_BETWEEN_POLLS, heartbeat_timeout(window) / 4, window / 2)
    rest, advised, has_reported = shortest, False, False

    def heartbeat(has_stopped: bool = False) -> Heartbeat:
        holds = max(heartbeat_timeout(window), 2 * rest)
        return Heartbeat("table", name, time.monotonic() - 2 * window, None, holds, has_stopped)

    def poll() -> None:
        nonlocal rest, advised
        start = time.monotonic()
        try:
            visitors = viewlog.ask(name, warehouse.settings)
        finally:
            took = time.monotonic() - start
            rest = max(shortest, min(REST_PER_SECOND_OF_POLL * took, window / 3))
        if visitors.advice and not advised:
            warn(visitors.advice)
            advised = True
        store.write(heartbeat(), visitors.seen)

    outage = OutageLog(warn, f"Source {name} is being counted again.")
    while not stop.is_set():
        has_reported |= outage.attempt(poll)
        stop.wait(rest)
    if has_reported:
        outage.attempt(lambda: store.write(heartbeat(has_stopped=True), {}))


def _without_repeats(warn: Tell) -> Tell:
    told: dict[str, float] = {}

    def tell(line: str) -> None:
        now = time.monotonic()
        if now - told.get(line, float("-inf")) >= SECONDS_BETWEEN_REPEATS:
            told[line] = now
            warn(line)

    return tell
