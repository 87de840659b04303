"""Why a file that can be read is not counted, and what to do about it."""

import shlex
from collections.abc import Sequence
from enum import Enum
from pathlib import Path

from etl.config import Settings
from etl.config.sources import LogSource
from etl.feeds.files.content import RefusedError
from etl.feeds.files.pipes import DASH, is_pipe
from etl.feeds.files.positions import Position
from etl.feeds.files.sample import Sample
from etl.subjects.usage.logs.formats import advice
from etl.subjects.usage.logs.formats.choice import AUTO
from etl.subjects.usage.logs.open_log import OpenLog
from etl.subjects.usage.logs.tally import LineSummary
from etl.subjects.usage.logs.timeline import IN_THE_FUTURE, NO_ZONE
from etl.subjects.usage.not_agents import ValueShapes
from etl.words import counted, printable

# More bad lines than this for each request mean a wrong format, not damage.
MOST_BAD_FOR_EACH_GOOD = 9
REMEDIES = {
    NO_ZONE: "say which zone the server writes with timezone under the source in the settings",
    IN_THE_FUTURE: "check the clocks of the server and of this machine",
}


class Doubt(Enum):
    """Why a file is taken for a copy of another. Each continues "it ..."."""

    REPEATS = "repeats requests of {}, as an edited copy would"
    OTHER_TIMES = "repeats requests of {} at other times, as an edited copy would"
    TOO_FEW = (
        "lies within the times of {}, which has gone, with too few lines to tell if it is a copy"
    )
    NOT_ITS_END = "has times of {}, but not its last lines, as an excerpt would"


class CopyError(RefusedError):
    """A file has lines that seem to have been counted from others."""

    def __init__(
        self, message: str, head: bytes, sample: Sample, others: list[Position], doubt: Doubt
    ) -> None:
        super().__init__(message)
        self.head, self.sample, self.others, self.doubt = head, sample, others, doubt


class MixedFormatsError(RefusedError):
    """Two programs write to one file, and may each log the same request."""

    def __init__(self, formats: list[str]) -> None:
        super().__init__(
            f"has lines of {' and '.join(formats)} in turn, which may be the same requests; "
            "set format, or --log-format, to the one to count"
        )
        self.formats = formats


def require_format(log: OpenLog, summary: LineSummary, source: LogSource, is_proven: bool) -> None:
    """Refuse a file in another format. `is_proven` says that its earlier lines were in this one."""
    if problem := _misfit(summary, is_proven):
        remedy = REMEDIES.get(summary.bad_lines[0][1] if summary.bad else "")
        lines = log.cursor.first_record, log.late_line, log.header
        raise RefusedError(f"{problem}; {remedy or advice.for_misfit(*lines, source)}")


def require_agents(
    shapes: ValueShapes, summary: LineSummary, is_new_source: bool, is_proven: bool
) -> None:
    if content := shapes.wrong_content(is_new_source):
        remedy = advice.for_wrong_field(summary.formats)
        raise RefusedError(f"has {content} in place of agents; {remedy}")
    # The new lines of a file that had agents may be a night of health checks.
    if not is_proven and (shapes.is_empty(1) if is_new_source else shapes.is_empty()):
        raise RefusedError(f"has no line with an agent; {advice.for_no_agents(summary.formats)}")


def load_options(settings: Settings, name: str, source: LogSource) -> list[str]:
    """The options with which `etl load FILE` would load a file in the same way again."""
    usual = settings.log_sources().get(name)
    is_usual = source.format == (usual.format if usual else AUTO)
    return ["--source", name, *([] if is_usual else ["--log-format", source.format])]


def copy_message(path: Path, originals: Sequence[Path], doubt: Doubt, options: list[str]) -> str:
    original = printable(originals[0].name) if originals else "a file that was loaded earlier"
    name = DASH if is_pipe(str(path)) else printable(str(path))
    command = shlex.join(["etl", "load", name, *options])
    return (
        f"{doubt.value.format(original)}. If it is one, "
        f"`{command} --confirm copy` counts only the lines that are new; "
        f"if it is another server's log, `{command} --confirm new` counts them all"
    )


def _misfit(summary: LineSummary, is_proven: bool) -> str | None:
    """Why the lines seem to be in another format."""
    if summary.bad > MOST_BAD_FOR_EACH_GOOD * (summary.requests + is_proven):
        number, reason = summary.bad_lines[0]
        lines = counted(summary.bad + summary.requests, "line")
        return f"has nothing to count in {summary.bad:,} of {lines} (line {number}: {reason})"
    if not (summary.has_agent_field or is_proven):
        return "has no agent field"
    return None
