"""Take a block's sample, at no cost for the lines that are not in it."""

from collections.abc import Callable, Container, Iterable, Iterator
from functools import cache

from etl.feeds.files.sample import LINES_AT_EACH_END, Sample, SampledLine, agent_fields, mark
from etl.subjects.usage.logs.formats.format import Requests
from etl.subjects.usage.logs.kinds import TARGET
from etl.subjects.usage.logs.timeline import HourGroup, Rows


def add_to(
    sample: Sample, requests: Requests, first_line: int, groups: Iterable[HourGroup]
) -> None:
    line = _line_maker(requests, first_line)
    for _, rows, second_of in groups:
        sample.add(len(rows), [line(row, second_of(row)) for row in _ends(rows, second_of)])


def lines_of(
    requests: Requests, first_line: int, groups: Iterable[HourGroup], seconds: Container[int] | None
) -> Iterator[SampledLine]:
    line = _line_maker(requests, first_line)
    for _, rows, second_of in groups:
        for row, second in zip(rows, map(second_of, rows), strict=True):
            if seconds is None or second in seconds:
                yield line(row, second)


def _line_maker(requests: Requests, first_line: int) -> Callable[[int, int], SampledLine]:
    fields_of = cache(agent_fields)
    agents, targets, lines = requests.agents, requests.targets, requests.lines

    def line(row: int, second: int) -> SampledLine:
        path = found[2] if targets and (found := TARGET.match(targets[row])) else b""
        return SampledLine._make(
            (second, mark(path), *fields_of(agents[row]), first_line + lines[row])
        )

    return line


def _ends(rows: Rows, second_of: Callable[[int], int]) -> Rows:
    """An hour's first and last rows, extended to whole seconds, in which lines have no order."""
    low, high = LINES_AT_EACH_END, len(rows) - LINES_AT_EACH_END
    if low < high:
        last, first = second_of(rows[low - 1]), second_of(rows[high])
        while low < high and second_of(rows[low]) == last:
            low += 1
        while low < high and second_of(rows[high - 1]) == first:
            high -= 1
    return [*rows[:low], *rows[high:]] if low < high else rows
