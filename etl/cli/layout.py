"""Lay out a table of text to fit a terminal, without dropping a column or cutting a number."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from operator import sub

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

GAP = 3
NARROW_GAPS = (2, 1)
INDENT = "    "
# Text is folded no narrower than this, nor than its longest word up to LONGEST_WORD.
NARROWEST_FOLD = 10
LONGEST_WORD = 24
# A last column that would be folded any narrower reads better below its row.
NARROWEST_LAST = 32


@dataclass(frozen=True)
class PrintedColumn:
    name: str
    cells: Sequence[str]
    is_number: bool

    def heading(self, width: int) -> list[str]:
        return [self.name] if cell_len(self.name) <= width else _fold(self._words, width)

    @property
    def full_width(self) -> int:
        return _widest([self.name, *self.cells])

    @property
    def unfolded_width(self) -> int:
        """The width at which only the heading is folded."""
        return _widest([*self._words.split(), *self.cells])

    @property
    def least_width(self) -> int:
        if self.is_number:
            return self.unfolded_width
        return min(self.unfolded_width, max(NARROWEST_FOLD, min(self.longest_word, LONGEST_WORD)))

    @property
    def longest_word(self) -> int:
        return _widest(" ".join([self._words, *self.cells]).split())

    @property
    def _words(self) -> str:
        return self.name.replace("_", " ")


def lay_out(columns: Sequence[PrintedColumn], room: int | None) -> Iterator[str]:
    """The lines of the first layout that fits: whole, folded, last column below, or by field."""
    full = [column.full_width for column in columns]
    if room is None or _span(full, GAP) <= room:
        return _table(columns, full, GAP)
    *others, last = columns
    least = [column.least_width for column in others]
    is_long = not last.is_number and last.unfolded_width > LONGEST_WORD
    least_last = min(last.unfolded_width, NARROWEST_LAST) if is_long else last.least_width
    for gap in NARROW_GAPS:
        if widths := _shrink(columns, [*least, least_last], gap, room):
            return _table(columns, widths, gap)
        if is_long and (widths := _shrink(others, least, gap, room)):
            width = room - len(INDENT)
            below = [_fold(f"{last.name}: {cell}", width) if cell else [] for cell in last.cells]
            return _table(others, widths, gap, below)
    return _by_field(columns) if last.cells else _table(columns, full, GAP)


def _shrink(
    columns: Sequence[PrintedColumn], least: Sequence[int], gap: int, room: int
) -> list[int]:
    """Widths that fit, if any. Headings fold first, then text between words, then within them."""
    if not columns or _span(least, gap) > room:
        return []
    widths = [column.full_width for column in columns]
    for index in sorted(range(len(columns)), key=lambda index: -len(columns[index].name)):
        if _span(widths, gap) > room:
            widths[index] = columns[index].unfolded_width
    whole_words = [max(column.longest_word, at) for column, at in zip(columns, least, strict=True)]
    for floors in (whole_words, least):
        while _span(widths, gap) > room and max(spare := list(map(sub, widths, floors))) > 0:
            widths[spare.index(max(spare))] -= 1
    return widths


def _table(
    columns: Sequence[PrintedColumn],
    widths: Sequence[int],
    gap: int,
    below: Sequence[list[str]] = (),
) -> Iterator[str]:
    def lines(cells: Sequence[list[str]]) -> Iterator[str]:
        for parts in zip_longest(*cells, fillvalue=""):
            yield (" " * gap).join(map(_pad, parts, widths, columns)).rstrip()

    yield from lines(list(map(PrintedColumn.heading, columns, widths)))
    yield "─" * _span(widths, gap)
    rows = zip(*(column.cells for column in columns), strict=True)
    for row, after in zip_longest(rows, below):
        yield from lines(list(map(_fold, row, widths)))
        yield from (INDENT + line for line in after or ())


def _by_field(columns: Sequence[PrintedColumn]) -> Iterator[str]:
    label = _widest([column.name for column in columns])
    for index in range(len(columns[0].cells)):
        if index:
            yield ""
        yield from (f"{column.name:<{label}}  {column.cells[index]}" for column in columns)


def _fold(text: str, width: int) -> list[str]:
    if cell_len(text) <= width:
        return [text]
    return [line.plain.rstrip() for line in Text(text).wrap(Console(), width, overflow="fold")]


def _pad(text: str, width: int, column: PrintedColumn) -> str:
    spaces = " " * (width - cell_len(text))
    return spaces + text if column.is_number else text + spaces


def _widest(texts: Sequence[str]) -> int:
    return max(map(cell_len, texts), default=0)


def _span(widths: Sequence[int], gap: int) -> int:
    return sum(widths) + gap * (len(widths) - 1)
