"""Only like days are compared, so traffic that is the same every week shows no change."""

from collections import Counter

import pytest

from tests.harness import CHROME, FIREFOX, IE8, IPHONE, Project, at, day
from tests.hints import helpers as hints

NAMES = {CHROME: "Chrome", FIREFOX: "Firefox", IE8: "Internet Explorer", IPHONE: "Safari"}


def log_weeks(app, first, last, weekday=((CHROME, 9), (IE8, 1)), weekend=((IPHONE, 4),)):
    for number in range(first, last + 1):
        for agent, views in weekend if day(number).weekday() > 4 else weekday:
            app.log(at(number), agent, views, user=list(NAMES).index(agent))


def days(first, last):
    return "--from", day(first), "--to", day(last)


@pytest.fixture(scope="module")
def steady(server, tmp_path_factory):
    """`app` loses the weekend of days 71 and 72 to a purge, and is open on day 140. `behind` is
    open on 135, and `late` begins on 110. In `moving` alone, Firefox replaces IE from day 100."""
    with Project(server, tmp_path_factory.mktemp("steady")) as project:
        log_weeks(project.app, 1, 70)
        project.load(at(70, "23:00"), only="usage")
        log_weeks(project.app, 71, 140)
        project.app.purge(at(73, "00:00"))
        apps = {name: project.new_app() for name in ("behind", "late", "moving")}
        for name, app in apps.items():
            project.settings["sources"][name] = {"url": app.url, "retention_days": 365}
        log_weeks(apps["behind"], 1, 135, ((FIREFOX, 7),), ((FIREFOX, 1),))
        log_weeks(apps["late"], 110, 140, ((IPHONE, 30),))
        log_weeks(apps["moving"], 1, 99, ((CHROME, 8), (IE8, 2)), ((IPHONE, 5),))
        log_weeks(apps["moving"], 100, 140, ((CHROME, 11), (FIREFOX, 3)), ((IPHONE, 6),))
        for name in ("late", "moving"):
            assert project.etl("source", "confirm", name).code == 0
        project.load(at(140, "23:00"), only="usage")
        project.moving = apps["moving"]
        yield project


APP, BOTH = ("--source", "app"), ("--source", "app", "--source", "behind")


@pytest.mark.parametrize(
    ("options", "like_days"),
    [
        ((*days(37, 66), *APP), 30),
        ((*days(57, 58), *APP), 2),
        # The days on each side of the lost weekend are partial.
        ((*days(60, 89), *APP), 26),
        ((*days(90, 119), *BOTH), 26),
        ((*days(111, 140), *BOTH), 24),
        ((*days(131, 140), *APP), 9),
        ((*days(85, 112), *APP, "--source", "late"), 21),
        ((*days(60, 89), *BOTH, "--device", "desktop"), 26),
    ],
)
def test_same_traffic_every_week_shows_no_change(steady, options, like_days):
    (whole,) = steady.report("comparison", *options)
    rows = steady.report("changes", *options, "--versions")

    assert (whole["compared_days"], whole["change"], whole["reason"]) == (like_days, 0, None)
    assert {row["change"] for row in rows} == {0}
    assert sum(row["amount"] for row in rows) == whole["amount"] == whole["previous_amount"]


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        (days(1, 10), "nothing earlier is stored"),
        (
            ("--from", "1000-01-01", "--to", "8999-01-01"),
            "too few days are complete in both periods",
        ),
        ((*days(69, 75), *APP), "too few days are complete in both periods"),
        ((*days(134, 140), *BOTH), "behind did not run through both periods; choose one source"),
        (days(110, 123), "late did not run through both periods; choose one source"),
        ((*APP, "--people"), "people are compared month by month"),
        ((*days(93, 122), *APP, "--people"), "a month is not complete"),
    ],
)
def test_no_comparison_has_its_reason(steady, options, reason):
    (whole,) = steady.report("comparison", *options)
    changes = steady.etl("report", "changes", *options, "--format", "json")

    assert (whole["reason"], whole["change"], whole["amount"]) == (reason, None, None)
    assert changes.json() == []
    assert f"No comparison: {reason}." in changes.err


def test_a_filter_narrows_both_periods(steady):
    options = (*days(37, 64), *APP, "--browser", "IE")

    for report in ("comparison", "changes"):
        (row,) = steady.report(report, *options)
        assert (row["amount"], row["previous_amount"]) == (20, 20)


def test_real_change_is_that_of_the_like_days(steady):
    options = (*days(111, 140), "--source", "moving")
    now, before = Counter(), Counter()
    for (when, agent), views in steady.moving.counts().items():
        now[NAMES[agent]] += views * (day(111) <= when <= day(139))
        before[NAMES[agent]] += views * (day(76) <= when <= day(104))

    (whole,), rows = steady.report("comparison", *options), steady.report("changes", *options)

    assert (whole["previous_first"], whole["previous_last"]) == (str(day(76)), str(day(105)))
    assert whole["change"] == pytest.approx(100 * now.total() / before.total() - 100, abs=1e-6)
    assert {row["name"]: row["change"] for row in rows} == pytest.approx(
        {name: 100 * (now[name] / now.total() - before[name] / before.total()) for name in now},
        abs=1e-6,
    )
    assert (rows[-1]["name"], rows[-1]["amount"]) == ("Internet Explorer", 0)
    (people,) = steady.report("comparison", *days(93, 122), "--source", "moving", "--people")
    assert (people["amount"], people["previous_amount"]) == (4, 3)


def test_features_cross_only_on_like_days(steady):
    # Without its lost weekend, the range has a larger share of IE than the period before.
    options = (*days(60, 89), *APP)
    share = steady.report("support", "flexbox", *options)[0]["supported_share"]
    rows = steady.report("features", *options, "--min", f"{share + 0.01:.3f}")
    assert {(row["crossed"], row["change"], row["previous_share"]) for row in rows} == {
        (None, 0, None)
    }

    moved = (*days(101, 107), "--source", "moving")
    crossed = {row["feature"]: row for row in steady.report("features", *moved, "--crossed")}
    flexbox = crossed["flexbox"]
    assert (flexbox["crossed"], flexbox["supported_share"]) == ("up", 100)
    assert flexbox["previous_share"] == pytest.approx(100 * 51 / 61)
    assert flexbox["change"] == pytest.approx(100 * 10 / 61)


def test_hints_and_segments_that_begin_midway_are_no_change(project, app):
    hints.add_columns(app)
    project.source.update(retention_days=365, segment_column="client_id", hints=hints.COLUMNS)
    for number in range(1, 51):
        sent = hints.ELEVEN if number >= 10 else hints.NONE
        hints.log(app, at(number), sent, 3, client=7 if number >= 30 else None)
    project.load(at(50, "23:00"), only="usage")

    def reason(*options):
        return project.report("comparison", *options)[0]["reason"]

    assert reason(*days(10, 16)) == "app recorded client hints on only some of the days"
    assert reason(*days(30, 36)) is None
    assert reason(*days(33, 39), "--segment", 7) == "app recorded segments on only some of the days"
    assert reason(*days(40, 46), "--segment", 7) is None
