"""What the ledger says of the days that files cover, and of those that they do not."""

from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from tests.harness import CHROME, at, day
from tests.logs.helpers import alerts, append, counted, line, lines, masked, rotate, views, visits


def hourly(first, last):
    """A line at half past each hour, from one day and hour up to another."""
    hours = range(first[0] * 24 + first[1], last[0] * 24 + last[1])
    return b"".join(line(at(hour // 24, f"{hour % 24:02}:30")) for hour in hours)


def test_first_day_is_partial_the_last_open_and_a_quiet_one_complete(site):
    site.log.write_bytes(lines(1, 2) + lines(3, 2))
    site.load()
    assert site.states("logs") == {1: "partial", 2: "complete", 3: "open"}
    append(site.log, lines(6, 1) + lines(2, 1))
    site.load()
    assert list(site.states("logs").values()) == ["partial", *["complete"] * 4, "open"]
    assert site.counts("logs") == views(*((n, CHROME, 2 if n % 2 else 1) for n in (1, 2, 3, 6)))


def test_days_of_lost_files_are_missing_until_their_archives_are_loaded(site):
    site.log.write_bytes(hourly((2, 6), (4, 6)))
    site.load()
    site.log.write_bytes(hourly((6, 6), (7, 6)))
    site.load()
    assert "No file covers 2025-03-04 05:30 to 2025-03-06 06:30," in alerts(site)["gap"]["message"]
    states = ["partial", "complete", "partial", "missing", "partial", "open"]
    assert site.states("logs") == dict(enumerate(states, 2))
    (site.folder / "access.log.1").write_bytes(hourly((4, 6), (6, 6)))
    (site.folder / "access.log.2").write_bytes(hourly((1, 6), (2, 6)))
    site.load()
    assert list(site.states("logs").values()) == ["partial", *["complete"] * 5, "open"]
    assert not alerts(site)


def test_one_lost_daily_file_is_noticed_and_a_quiet_night_is_not(site):
    for name, (first, last) in enumerate(
        [((1, 9), (1, 17)), ((2, 9), (2, 17)), ((3, 0), (3, 6)), ((4, 6), (5, 6))]
    ):
        (site.folder / f"access.log.{name}").write_bytes(hourly(first, last))
    site.load()
    assert list(site.states("logs").values()) == [
        *("partial", "complete", "partial", "partial", "open")
    ]


def test_stray_dates_neither_close_today_nor_make_quiet_days(site):
    stray = line(datetime(2001, 1, 1, tzinfo=UTC))
    site.log.write_bytes(lines(1, 1) + stray + lines(2, 1) + line(at(3, "01:00")))
    site.load(now=at(2, "20:00"))
    assert list(site.states("logs").values()) == ["partial", "partial", "open", "open"]


def test_day_whose_requests_are_all_filtered_out_is_still_covered(site):
    site.logs["exclude_paths"] = ["/health"]
    for number, path in enumerate(["/", "/health", "/"], 1):
        (site.folder / f"access.log.{number}").write_bytes(line(at(number), path=path))
    site.load()
    assert site.states("logs") == {1: "partial", 2: "complete", 3: "open"}


def test_times_without_a_zone_need_one_outside_utc(site):
    site.settings["timezone"] = "Europe/Madrid"
    site.logs["format"] = "%{%F %T}t %{User-Agent}i"
    site.log.write_bytes(b"2025-03-01 20:00:00 a\n")
    assert "say which zone" in site.etl("load").err
    site.logs["timezone"] = "America/Lima"
    site.load()
    assert site.counts("logs") == views((2, "a", 1))


def load_at_three(site, last_day, after_rotation=lambda path: None):
    """A line every ten seconds, logrotate at midnight and a load at 03:00. Returns all lines."""
    written = b""
    for number in range(1, last_day + 1):
        append(site.log, night := visits(at(number, "00:00"), at(number, "03:00"), 10))
        site.load(at(number, "03:00"))
        written += night
        if number < last_day:
            append(site.log, rest := visits(at(number, "03:00"), at(number + 1, "00:00"), 10))
            after_rotation(rotate(site.log))
            written += rest
    return written


@pytest.mark.parametrize("edit", [bytes, masked])
def test_rotations_that_no_pattern_matches_are_named_until_they_are_loaded(site, edit):
    site.logs["paths"] = ["*.log"]
    written = load_at_three(site, 3, lambda path: path.write_bytes(edit(path.read_bytes())))
    ((kind, alert),) = alerts(site).items()
    assert (kind, "access.log.1, " in alert["message"]) == ("unmatched_files", True)
    assert site.states("logs") == {1: "partial", 2: "partial", 3: "open"}
    site.logs["paths"] = ["*.log*"]
    site.load(at(3, "03:01"))
    assert (site.counts("logs"), alerts(site)) == (counted(written), {})
    assert site.states("logs") == {1: "partial", 2: "complete", 3: "open"}


def test_hours_that_no_load_ever_sees_are_a_gap_even_with_no_file_left(site):
    load_at_three(site, 3, Path.unlink)
    site.load(at(3, "03:30"))
    assert (site.states("logs")[2], list(alerts(site))) == ("partial", ["gap"])


@pytest.mark.parametrize(
    ("seconds", "load_at", "rotate_at", "is_gap"),
    [
        (10, "06:00:20", "06:25", True),
        (10, "23:10", "23:59:59", True),
        (2, "06:20", "06:25", True),
        (2, "06:24:55", "06:25", False),
    ],
)
def test_lines_between_a_load_and_a_rotation_out_of_sight_are_a_gap(
    site, seconds, load_at, rotate_at, is_gap
):
    for number in (1, 2):
        site.log.write_bytes(visits(at(number - 1, rotate_at), at(number, load_at), seconds))
        site.load(at(number, load_at))
    assert (site.states("logs")[1], list(alerts(site))) == (
        ("partial", ["gap"]) if is_gap else ("complete", [])
    )


def test_restart_just_after_a_load_is_no_gap_if_the_next_load_sees_the_rotated_file(site):
    site.log.write_bytes(visits(at(0, "23:00"), at(1, "06:20"), 2))
    site.load(at(1, "06:20"))
    rotate(site.log)
    site.log.write_bytes(visits(at(1, "06:30"), at(2, "01:00"), 2))
    site.load(at(2, "01:00"))
    assert (site.states("logs")[1], alerts(site)) == ("complete", {})


def test_unmatched_minutes_stay_lost_when_their_file_goes_and_old_history_is_not(site):
    site.logs["paths"] = ["access.log"]
    site.log.with_name("access.log.1").write_bytes(hourly((-3, 0), (1, 0)))
    site.log.write_bytes(visits(at(1, "00:00"), at(2, "23:55")))
    site.load()
    assert not alerts(site)
    append(site.log, visits(at(2, "23:55"), at(3, "00:00")))
    rotated = rotate(site.log)
    site.log.write_bytes(visits(at(3, "00:00"), at(4, "03:00")))
    site.load()
    rotated.unlink()
    site.load()
    assert list(alerts(site)) == ["unmatched_files"]
    assert site.states("logs") == {1: "partial", 2: "partial", 3: "complete", 4: "open"}


def test_one_lost_hourly_file_is_a_gap(site):
    for hour in set(range(72)) - {40}:
        start = at(1, "00:00") + timedelta(hours=hour)
        data = visits(start, start + timedelta(hours=1), 30)
        site.log.with_name(f"access.log-{start:%Y%m%d%H}").write_bytes(data)
    site.load()
    assert (site.states("logs")[2], list(alerts(site))) == ("partial", ["gap"])


def office_day(number):
    """Day 1 is a Saturday, and day 12 a holiday. People come and go at odd times."""
    if day(number).weekday() > 4 or number == 12:
        return b""
    start, end = at(number, f"0{7 + number % 3}:10"), at(number, f"{15 + number % 5}:40")
    return visits(start, end, 200) + b"junk\n" * (number % 2)


@pytest.mark.parametrize("days_between_loads", [1, 7])
def test_weeks_of_an_office_with_nights_weekends_and_a_holiday_raise_nothing(
    site, days_between_loads
):
    site.log.touch()
    for number in range(3, 21):
        append(site.log, office_day(number))
        if not number % days_between_loads:
            site.load(at(number, "15:00" if days_between_loads > 1 else "23:00"))
            assert not alerts(site)
        if site.log.stat().st_size:
            rotate(site.log)
    site.load(at(21, "03:00"))
    assert list(site.states("logs").values()) == ["partial", *["complete"] * 16, "open"]


def test_lost_working_day_of_an_office_is_missing_and_its_weekends_are_not(site):
    for number in {*range(3, 12), *range(13, 21)} - {18}:
        site.log.with_name(f"access.log-{day(number):%Y%m%d}").write_bytes(office_day(number))
    site.log.with_name(f"access.log-{day(12):%Y%m%d}").touch()
    site.load()
    others = {n: state for n, state in site.states("logs").items() if state != "complete"}
    assert others == {3: "partial", 17: "partial", 18: "missing", 19: "partial", 20: "open"}
    assert list(alerts(site)) == ["gap"]


def test_holiday_of_an_office_with_two_servers_is_no_gap(site):
    site.logs["paths"] = ["*.log*"]
    numbers = [number for number in range(20, 2, -1) if office_day(number)]
    for turn, number in enumerate(numbers, 1):
        (site.folder / f"a.log.{turn}").write_bytes(office_day(number))
        early = visits(at(number, "06:30"), at(number, "12:00"), 900, "b")
        (site.folder / f"b.log.{turn}").write_bytes(early)
    site.load()
    assert (site.states("logs")[12], alerts(site)) == ("complete", {})


def test_archives_that_are_loaded_one_by_one_raise_nothing(site):
    for number in (1, 2):
        site.log.with_name(f"access.log.{3 - number}").write_bytes(
            hourly((number, 0), (number + 1, 0))
        )
    site.log.write_bytes(hourly((3, 0), (3, 6)))
    site.settings["sources"] = {}
    assert site.etl("load", "access.log.2").code == 0
    assert not alerts(site)


def test_agent_of_days_that_are_passed_over_is_not_stored(site):
    site.log.write_bytes(line(at(1), "Till/2.1 (badge=4480)") + line(at(1)) + line(at(2)))
    site.logs["first_day"] = str(day(2))

    site.load()

    assert site.warehouse.run("select ua_string from report.useragents") == [(CHROME,)]
    assert site.counts("logs") == {(day(2), CHROME): 1}
