"""The files whose lines a log repeats, or seems to."""

from dataclasses import dataclass, field

from etl.feeds.files.positions import Position
from etl.subjects.usage.logs.refusals import Doubt


@dataclass
class Matches:
    # The files that the log has line for line, each with its place, which may pass the log's ends.
    contained: list[tuple[Position, range]] = field(default_factory=list)
    # Those of them that were edited into the log, and have gone.
    replaced: list[Position] = field(default_factory=list)
    # The files that the log resembles, each with the lines that seem to be that file's, if known.
    similar: list[tuple[Position, range | None]] = field(default_factory=list)
    doubt: Doubt = Doubt.REPEATS
    # By how many seconds the log's times are later than those of the similar files.
    shift: int = 0

    def __bool__(self) -> bool:
        return bool(self.contained or self.similar)
