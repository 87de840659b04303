"""Days without rows are zeros if loads saw them in time, however long they last."""

import pytest

from tests.harness import at, day
from tests.usage.test_alerts import kinds
from tests.usage.test_deletions import traffic, with_state

KEPT = 4


def nights(project, app, numbers, shut, every_purge=1):
    """Traffic on the days that are not `shut`, a purge at 22:30 and a load at 23:00."""
    for number in numbers:
        if number not in shut:
            traffic(app, number, number)
        if number % every_purge == 0:
            app.purge(before=at(number - KEPT, "10:00"))
        assert project.load(at(number, "23:00"))["app"].warnings in (
            [],
            ["The source is empty; stored counts are kept."],
        )


@pytest.fixture
def begun(project, app):
    """Days 1 to 5 have been loaded, and the purge has begun."""
    project.source["retention_days"] = KEPT + 1
    traffic(app, 1, 4)
    project.load(at(4, "23:00"))
    nights(project, app, [5], ())


@pytest.mark.usefixtures("begun")
@pytest.mark.parametrize(
    ("length", "has_setting", "every_purge"),
    [(3, True, 1), (7, True, 1), (3, False, 1), (7, False, 1), (7, False, 10)],
)
def test_shutdown_that_outlasts_the_purge_is_zeros(project, app, length, has_setting, every_purge):
    if not has_setting:
        del project.source["retention_days"]

    nights(project, app, range(6, 9 + length), range(6, 6 + length), every_purge)

    assert with_state(project, "complete") == list(range(1, 8 + length))
    assert (project.counts(), project.alerts()) == (app.counts(), [])


@pytest.mark.usefixtures("begun")
def test_copy_that_stops_for_longer_than_the_purge_has_missing_days(project, app):
    for number in range(6, 13):
        project.load(at(number, "23:00"))
    traffic(app, 6, 12)

    nights(project, app, [13], ())

    assert with_state(project, "missing") == [6, 7, 8]
    assert kinds(project) == ["lost_rows"]
    assert "set retention_days" not in project.alerts()[0]["remedy"]


@pytest.mark.usefixtures("begun")
def test_gap_in_the_loads_of_a_shutdown_leaves_its_days_in_doubt(project, app):
    nights(project, app, [6, 7], shut=[6, 7])
    traffic(app, 8, 9)

    nights(project, app, range(15, 19), shut=range(15, 18))

    assert {8, 9} <= set(with_state(project, "missing"))
    assert kinds(project) == ["lost_rows"]


@pytest.mark.usefixtures("begun")
def test_restore_before_a_shutdown_leaves_its_days_in_doubt(project, app):
    traffic(app, 6, 6)
    app.run("delete from viewlog where viewtime > %s", at(4, "23:00"))

    nights(project, app, range(7, 14), shut=range(7, 13))

    assert (project.states()[5], project.states()[6]) == ("partial", "missing")
    assert [(each["kind"], each["first_day"]) for each in project.alerts()] == [
        ("lost_rows", day(5))
    ]
