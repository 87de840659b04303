"""What a file does to a day that its source already has, and the state that each day gets.

A day that equals what is stored, or is a part of it, is left alone. A day that the file continues
grows. Any other difference may be a correction or may be other views, so the user decides.
"""

from collections.abc import Collection, Mapping
from datetime import date
from enum import Enum, auto

from etl.feeds.calendar import DAY
from etl.feeds.ledger import Day, Ledger
from etl.subjects.usage.imports.file_counts import FileDay


class Action(Enum):
    KEEP = auto()
    ADD = auto()
    # Replace the day with counts of which none is lower.
    GROW = auto()
    # Needs the user's consent.
    REPLACE = auto()


def judge(
    days: Mapping[date, FileDay], stored: Ledger, lost: Mapping[date, int]
) -> dict[date, Action]:
    """Each day's action.

    `lost` has the views that agents would lose if the file replaced that day.
    """
    actions = {day: _judge(days[day], stored.get(day), lost.get(day, 0)) for day in sorted(days)}
    last = max(stored, default=date.min)
    if actions.get(last) is Action.REPLACE and not (lost.get(last) or days[last].first_time):
        # The same export, made later: it repeats the days before, or the day was not over.
        earlier = {actions[day] for day in actions if day < last and day in stored}
        if earlier == {Action.KEEP} or not stored[last].closed:
            actions[last] = Action.GROW
    if Action.REPLACE in actions.values():
        # A correction, such as of the zone, can shift a day's times clear of the stored ones.
        actions |= {
            day: Action.REPLACE for day in actions if actions[day] is Action.ADD and day in stored
        }
    return actions


def renaming(
    days: Mapping[date, FileDay],
    stored: Ledger,
    actions: Mapping[date, Action],
    renamed: Collection[date],
    has_segments: bool,
) -> dict[date, Action]:
    """The days whose views would change or lose their segments, which also need consent."""
    return {
        day: Action.REPLACE
        for day in renamed
        if actions[day] is Action.GROW
        or (actions[day] is Action.KEEP and has_segments and days[day].views == stored[day].events)
    }


def _judge(new: FileDay, old: Day | None, lost: int) -> Action:
    if not old:
        return Action.ADD
    gained = new.views - old.events + lost
    if not old.events:
        return Action.GROW if gained else Action.KEEP
    if new.first_time and new.last_time and old.first_time and old.last_time:
        length, old_length = new.last_time - new.first_time, old.last_time - old.first_time
        if new.first_time > old.last_time or new.last_time < old.first_time:
            is_shifted = length and length == old_length and not (lost or gained)
            return Action.REPLACE if is_shifted else Action.ADD
        # Two exports of one log share a row at one end, and one of them goes on past the other.
        has_one_end = (new.first_time == old.first_time) != (new.last_time == old.last_time)
        if has_one_end and length > old_length and not lost:
            return Action.GROW
        if has_one_end and length < old_length and not gained:
            return Action.KEEP
    return Action.REPLACE if lost or gained else Action.KEEP


def ledger_after(
    days: Mapping[date, FileDay],
    actions: Mapping[date, Action],
    stored: Ledger,
    ends: tuple[date, date],
    today: date,
) -> Ledger:
    """The ledger after the import.

    A file with times may stop within a day, so its `ends` are partial.
    """
    after = dict(stored)
    for day, action in actions.items():
        new, old = days[day], stored.get(day)
        is_whole = not new.first_time or ends[0] < day < ends[1]
        if old and action is Action.KEEP:
            if new.views == old.events and is_whole and day < min(ends[1], today):
                after[day] = old._replace(closed=True, whole=True)
            continue
        views, times = new.views, [new.first_time, new.last_time]
        if old and action is Action.ADD:
            views, times = views + old.events, [*times, old.first_time, old.last_time]
            is_whole = all(each in stored or each in days for each in (day - DAY, day + DAY))
        first, last = (end(filter(None, times), default=None) for end in (min, max))
        after[day] = Day(day, views, views, last, day < today, is_whole, first_time=first)
    newest = max(after)
    for day, each in after.items():
        if not each.closed and day < min(newest, today):
            # No file has supplied the rest of this open day.
            after[day] = each._replace(closed=True, whole=False)
    return after
