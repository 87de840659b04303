"""Word the refusal of an overlap, with only the remedies that work and that lose no count."""

from collections.abc import Iterator, Mapping
from datetime import date
from shlex import quote

from etl.feeds.calendar import DAY
from etl.feeds.ledger import Day
from etl.feeds.sources import IMPORTED
from etl.subjects.subject import Work
from etl.subjects.usage import LOGS_ADDRESS
from etl.subjects.usage.coincidences import Pair
from etl.words import span


def refusal(work: Work, pair: Pair, added: Mapping[date, int], *, is_new: bool) -> str:
    """`is_new` says that no load of the refused source has ever succeeded."""
    name, other = pair.this.name, pair.other.name
    days = span([day for day in pair.shared_days() if added.get(day)])
    # The ledger already has the refused views.
    stored = [day for day, each in pair.ours.items() if each.events > added.get(day, 0)]
    fault = f"seems to hold views already counted as source {other}, on {days}"
    if pair.other.address == IMPORTED:
        fault = f"has views on {days}, which the import {other} holds"
    return (
        f"Source {name} {fault}, and would count them twice; "
        f"{'; or '.join(_remedies(work, pair, stored, is_new))}. "
        f"If the two really differ, run `etl source confirm {quote(name)}`."
    )


def _remedies(work: Work, pair: Pair, stored: list[date], is_new: bool) -> Iterator[str]:
    name, other = pair.this.name, pair.other.name
    counted = [day for day, each in pair.theirs.items() if each.events]
    is_set = other in work.settings.sources
    is_in_use = is_set and not pair.other.retired_at
    are_tables = {pair.this.address, pair.other.address}.isdisjoint((LOGS_ADDRESS, IMPORTED))
    if is_new and not is_set and are_tables:
        yield f"if it was renamed, run `etl source rename {quote(other)} {quote(name)}`"
    elif pair.are_beside():
        yield from _one_view(work, pair, stored, counted, is_new, is_in_use)
    is_by_hand = name not in work.settings.sources
    limit = f"give {name} its paths in the settings, and set" if is_by_hand else "set"
    # Limits that left out a stored day would have a reload drop its views.
    if all(day < counted[0] for day in stored) and min(pair.ours) < counted[0]:
        yield f"{limit} last_day = {counted[0] - DAY} for {name}"
    if all(day > counted[-1] for day in stored):
        end = f" and last_day = {counted[-1]} for {other}" if is_in_use else ""
        yield f"{limit} first_day = {counted[-1] + DAY} for {name}{end}"
    if pair.other.address == IMPORTED:
        yield (
            f"if you still have the import's files, run `etl source delete {quote(other)}`, load, "
            "and import them again with --only-new-days"
        )
    if is_by_hand:
        yield "leave out the files of those days"
        return
    if not is_new:
        yield f"if you have just changed the settings of {name}, undo that"
    retire = "" if is_new else f" and run `etl source retire {quote(name)}`, which keeps its counts"
    yield f"take {name} out of the settings{retire}"


def _one_view(
    work: Work, pair: Pair, stored: list[date], counted: list[date], is_new: bool, is_in_use: bool
) -> Iterator[str]:
    """Replace a table and its archive with one source, if all that goes can be counted again."""
    kept, spare = (pair.other, pair.this) if is_in_use else (pair.this, pair.other)
    kept_days = counted if is_in_use else stored
    spare_days = pair.ours if is_in_use else pair.theirs
    if not all(map(work.settings.sources[kept.name].counts, spare_days)):
        return
    steps = f"have {kept.name} read one view over both"
    if is_in_use:
        steps += f", take {spare.name} out of the settings"
    if not (is_in_use and is_new):
        if any(pair.ours.get(n, Day(n)).source_rows < spare_days[n].events for n in spare_days):
            return
        steps += f", run `etl source delete {quote(spare.name)}`"
    steps += ", and load"
    # A load cannot vouch for days that appear before a source's first.
    if kept_days and min(spare_days) <= kept_days[0]:
        days = f"--from {min(spare_days)} --to {kept_days[0]}"
        steps += f", and then run `etl reload --source {quote(kept.name)} {days}`"
    yield f"if one is the other's archive, {steps}"
