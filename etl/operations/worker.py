"""One scheduled load or mail, in a process of its own.

So a signal can interrupt it at any point, its memory goes back to the system, and not even a
segmentation fault or the out-of-memory killer takes the scheduler with it.
"""

import multiprocessing
import signal
from collections.abc import Collection, Iterator
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import NamedTuple
from zoneinfo import ZoneInfo

from etl.config import Settings
from etl.db.warehouse import Warehouse, open_for_writing
from etl.operations import alerts, load, timezone
from etl.operations.digest import mailing
from etl.operations.digest.record import DIGEST
from etl.operations.runs import Runner, explain
from etl.subjects.subject import Outcome

STOP_SIGNALS = (signal.SIGTERM, signal.SIGINT)


class LogMessage(NamedTuple):
    text: str
    is_trouble: bool = False


class Loaded(NamedTuple):
    source: str | None


Message = LogMessage | Loaded | ZoneInfo


def work_of(subject: str) -> str:
    """What the log calls this subject's work."""
    return "mailing of the digest" if subject == DIGEST else f"load of {subject}"


class Worker:
    """Starts a load of some of a subject's sources, or the mailing of the digest."""

    def __init__(self, settings: Settings, subject: str, sources: Collection[str | None]) -> None:
        # A fork would copy the locks of the scheduler's other threads.
        context = multiprocessing.get_context("spawn")
        self._subject = subject
        self._inbox, outbox = context.Pipe(duplex=False)
        self.process = context.Process(target=_main, args=(outbox, settings, subject, sources))
        with outbox:
            self.process.start()

    def messages(self) -> Iterator[Message]:
        """The worker's messages, until it ends."""
        with self._inbox, suppress(EOFError):
            while True:
                yield self._inbox.recv()
        self.process.join()
        if code := self.process.exitcode:
            how = f"by signal {-code}" if code < 0 else f"with exit code {code}"
            yield LogMessage(f"The {work_of(self._subject)} was ended {how}.", True)


def _main(
    outbox: Connection, settings: Settings, subject: str, sources: Collection[str | None]
) -> None:
    for number in STOP_SIGNALS:
        signal.signal(number, _interrupt_once)
    try:
        for message in _work(settings, subject, sources):
            # A load outlives a scheduler that was killed.
            with suppress(BrokenPipeError):
                outbox.send(message)
    except KeyboardInterrupt:
        pass


def _interrupt_once(*_: object) -> None:
    """Raise KeyboardInterrupt once. Ctrl-C and systemd signal us, and so does the scheduler."""
    for number in STOP_SIGNALS:
        # With SIG_IGN, Python would print a traceback for one that is already on its way.
        signal.signal(number, lambda *_: None)
    raise KeyboardInterrupt


def _work(settings: Settings, subject: str, sources: Collection[str | None]) -> Iterator[Message]:
    try:
        with open_for_writing(settings) as warehouse:
            yield from _mail(warehouse) if subject == DIGEST else _load(warehouse, subject, sources)
    except Exception as error:
        yield LogMessage(str(explain(error, f"the {work_of(subject)}")), True)


def _load(warehouse: Warehouse, subject: str, sources: Collection[str | None]) -> Iterator[Message]:
    jobs = [job for job in load.plan(warehouse.settings, subject) if job.source in sources]
    runner = Runner(warehouse, "load")
    with runner.preparing(jobs):
        timezone.settle(runner)
    yield warehouse.zone()
    for run in load.load(runner, jobs):
        label = run.job.source or run.job.subject
        if not isinstance(run.result, Outcome):
            yield LogMessage(str(run.result), True)
            continue
        # It counts as loaded even if its checks fail: a retry would hide that from `etl status`.
        if run.job in jobs:
            yield Loaded(run.job.source)
        yield LogMessage(f"{label}: {run.result.summary}.")
        for warning in run.result.warnings:
            yield LogMessage(f"{label}: warning: {warning}", True)
    yield from (LogMessage(alert, True) for alert in alerts.announce(warehouse))


def _mail(warehouse: Warehouse) -> Iterator[Message]:
    yield warehouse.zone()
    if done := mailing.send_once(warehouse, when_due=True):
        yield LogMessage(done)
    yield Loaded(None)
