"""Forecasts of the world's support of each Baseline feature, against what then happened."""

import csv
import gzip
import statistics
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from decimal import Decimal
from math import inf, log
from pathlib import Path

from sqlalchemy import Connection

from benchmarks.lab import Lab, require, show
from etl.compat.timelines import Timeline
from etl.config import Settings
from etl.db import sql
from etl.db.warehouse import open_for_reading
from etl.subjects.support.dropping.decline import forecast_of
from etl.subjects.support.dropping.reports import TREND, DroppingTrendOptions
from etl.subjects.support.forecast import history
from etl.subjects.support.forecast.features import Outlook
from etl.subjects.support.forecast.history import History
from etl.subjects.support.forecast.method import Forecast
from etl.subjects.support.forecast.reports import DAYS, FORECAST

WORLD = Path(__file__).parents[2] / "shared" / "data" / "world-usage.csv.gz"
THRESHOLDS = (90, 95, 98)
ASKED_AFTER_MONTHS = (1, 6, 12)
MONTHS_TO_STAY = 3
MONTH = timedelta(days=365.25 / 12)
ONE_IN = 25
BELOW = 1
# Each rule's first forecast is in the month after a newer version than it covers came out.
RULES = {
    "IE": "2017-04",
    "IE < 11": "2017-04",
    "Edge < 79": "2020-02",
    "Firefox < 57": "2017-12",
    "Firefox < 78": "2020-07",
    "Chrome < 58": "2017-05",
    "Chrome < 70": "2018-11",
    "Chrome < 80": "2020-03",
    "Chrome < 90": "2021-05",
    "Safari < 11": "2017-10",
    "Safari < 12": "2018-10",
    "Safari < 13": "2019-10",
    "Safari < 14": "2020-10",
}
OURS = "etl report forecast"
BASELINE_FEATURES = """
    select feature, baseline_low_date from report.features
    where kind = 'web-feature' and baseline_low_date between :first and :last"""
SUPPORT = "select feature, supported, total from report.feature_views(:ids::text[], :day, :day)"


@dataclass(frozen=True)
class Question:
    feature: str
    minimum: int
    baseline: date
    day: date
    # The percentage of views that lack the feature, on each day with data up to `day`.
    lacking: Sequence[tuple[date, float]]
    timelines: Mapping[str, Timeline]
    outlook: Outlook
    # None if the data ends before it is known.
    truth: date | None


def run(lab: Lab) -> None:
    if not WORLD.exists():
        print(f"Skipped: there is no {WORLD}.")
        return
    lab.create("warehouse")
    lab.etl("import", str(WORLD), "--source", "world", warehouse="warehouse")
    settings = Settings(warehouse={"url": lab.url("warehouse")})
    with open_for_reading(settings) as warehouse, warehouse.reading(0) as connection:
        histories = {day: _history(connection, day) for day in _days()}
        questions = list(_questions(connection, histories))
        dropped = list(_dropped(connection, histories))
        for question in questions[::ONE_IN]:
            _ask_the_report(connection, question)
    for minimum in THRESHOLDS:
        _compare([each for each in questions if each.minimum == minimum], minimum)
    settled = [(forecast.expected, truth) for forecast, truth in dropped if truth]
    print(f"\nDropping under {BELOW}%: {len(settled)} questions whose answer is known")
    _show_error("etl dropping", settled)
    _show_ranges(dropped)


def _days() -> list[date]:
    with gzip.open(WORLD, "rt", encoding="utf-8") as file:
        return sorted({date.fromisoformat(row["day"]) for row in csv.DictReader(file)})


def _history(connection: Connection, day: date) -> History:
    values = {"last_day": day, "source": None, "segment": None}
    return History.read(connection, values | history.window(connection, values))


def _dropped(
    connection: Connection, histories: Mapping[date, History]
) -> Iterator[tuple[Forecast, date | None]]:
    """Each rule's forecasts, made every half year until its share falls, with the true day."""
    for rule, since in RULES.items():
        asked = {"browser": rule, "from": since, "to": str(max(histories)), "by": "day"}
        options = DroppingTrendOptions.parse(asked)
        values = options.bind(connection)
        shares = [(row[0], float(row[-1])) for row in TREND.run(connection, options).rows]
        truth = _truth(shares, BELOW)
        for day, share in shares[::6]:
            if share > BELOW and (not truth or day < truth):
                chosen = values["choice"], values["classes"]
                yield forecast_of(histories[day], *chosen, Decimal(BELOW)), truth


def _questions(connection: Connection, histories: Mapping[date, History]) -> Iterator[Question]:
    """The forecasts to ask for: only of features still below the threshold on that day."""
    days = list(histories)
    outlooks = {day: each.outlook() for day, each in histories.items()}
    rows = sql.run_text(connection, BASELINE_FEATURES, first=days[0], last=days[-1])
    baseline: dict[str, date] = dict(rows.all())
    lacking = defaultdict(list)
    for day in days:
        for id_, supported, total in sql.run_text(connection, SUPPORT, ids=list(baseline), day=day):
            lacking[id_].append((day, 100 - 100 * supported / total))

    for id_, timelines in history.timelines(connection, list(baseline)).items():
        for minimum in THRESHOLDS:
            truth = _truth(lacking[id_], 100 - minimum)
            for months in ASKED_AFTER_MONTHS:
                wanted = baseline[id_] + months * MONTH
                day = min(days, key=lambda each: abs(each - wanted))
                known = [each for each in lacking[id_] if each[0] <= day]
                is_open = known[-1][1] > 100 - minimum and (not truth or truth > day)
                if is_open and abs(day - wanted) < MONTH:
                    yield Question(
                        id_, minimum, baseline[id_], day, known, timelines, outlooks[day], truth
                    )


def _truth(lacking: Sequence[tuple[date, float]], allowed: int) -> date | None:
    for place in range(len(lacking) - MONTHS_TO_STAY + 1):
        if all(share <= allowed for _, share in lacking[place : place + MONTHS_TO_STAY]):
            return lacking[place][0]
    return None


def _ours(question: Question, outlook: Outlook | None = None) -> Forecast:
    return (outlook or question.outlook).of(question.timelines, Decimal(question.minimum))[1]


def _ask_the_report(connection: Connection, question: Question) -> None:
    """Check that the real report agrees, since the benchmark bypasses it to save time."""
    asked = {"feature": [question.feature], "min": question.minimum, "to": str(question.day)}
    (row,) = FORECAST.run(connection, FORECAST.options.parse(asked)).records()
    ours = _ours(question)
    is_same = all(row[name] == getattr(ours, name) for name in DAYS)
    require(is_same, f"the report gives what was scored for {asked}")


def _from_one_month(question: Question) -> date | None:
    whole = question.outlook
    engines = [engine._replace(views=engine.views[-1:]) for engine in whole.engines]
    return _ours(question, replace(whole, samples=whole.samples[-1:], engines=engines)).expected


def _extended(scale: Callable[[float], float]) -> Callable[[Question], date | None]:
    """A rival method: extend a line through the last three months' shares, on that scale."""

    def method(question: Question) -> date | None:
        (first, then), (last, now) = question.lacking[-4:][0], question.lacking[-1]
        if then <= now:
            return None
        spans = (scale(now) - scale(100 - question.minimum)) / (scale(then) - scale(now))
        return last + min(spans, 1000) * (last - first)

    return method


METHODS: dict[str, Callable[[Question], date | None]] = {
    "Baseline plus 30 months": lambda question: question.baseline + 30 * MONTH,
    "A straight line through the last three months": _extended(float),
    "The lacking share decays as in those months": _extended(log),
    "Ours, given one month of data alone": _from_one_month,
    OURS: lambda question: _ours(question).expected,
}


def _compare(every: Sequence[Question], minimum: int) -> None:
    settled = [(each, each.truth) for each in every if each.truth]
    print(f"\nAt {minimum}%: the median error in {len(settled)} questions whose answer is known")
    errors = {
        name: _show_error(name, [(method(each), truth) for each, truth in settled])
        for name, method in METHODS.items()
    }
    held = _show_ranges([(_ours(each), each.truth) for each in every])
    if minimum == 95:
        line = errors["A straight line through the last three months"]
        require(errors[OURS] <= min(4, line), "we are within 4 months, and no worse than the line")
        require(0.7 <= held <= 0.9, "our range holds the truth about four times in five")


def _show_error(name: str, answers: Sequence[tuple[date | None, date]]) -> float:
    """No answer counts as the worst, so that no method gains by declining the hard questions."""
    misses = [abs(day - truth) / MONTH if day else inf for day, truth in answers]
    median = statistics.median(misses)
    show(name, f"{median:.1f} months", f"no answer to {misses.count(inf)}")
    return median


def _show_ranges(forecasts: Sequence[tuple[Forecast, date | None]]) -> float:
    """Print how good the forecasts' ranges are. Returns the fraction that held the true day."""
    ranges = [(f.earliest, truth, f.latest) for f, truth in forecasts if f.earliest and f.latest]
    held = statistics.mean(first <= truth <= last for first, truth, last in ranges if truth)
    width = statistics.median((last - first) / MONTH for first, truth, last in ranges if truth)
    show("Our range holds the truth", f"{held:.0%}", f"its median width is {width:.0f} months")
    # Scoring only what came true in time would hide the forecasts that were too early.
    end = _days()[-MONTHS_TO_STAY]
    ends = [last for _, truth, last in ranges if not truth]
    overdue = sum(last < end for last in ends)
    show("Overdue when the data ends", f"{overdue}", f"of {len(ends)} that had not come true")
    reasons = Counter(forecast.reason for forecast, _ in forecasts if forecast.reason)
    show(
        f"We decline, of all {len(forecasts)} questions",
        f"{reasons.total() / len(forecasts):.0%}",
        ", ".join(f"{reason} {count}" for reason, count in reasons.most_common()),
    )
    return held
