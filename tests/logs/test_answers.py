"""An answer about two logs holds as they grow and rotate, and none is needed twice."""

import re

import pytest

from tests.harness import CHROME, at, day
from tests.logs.helpers import (
    alerts,
    append,
    by_time,
    checks,
    confirm,
    counted,
    grep,
    masked,
    rotate,
    split,
    visits,
)

TWINS = {"excerpt": lambda data: grep(b"GET /7", data), "masked": masked}


def whole_day(number, server="a"):
    return visits(at(number, "00:00"), at(number + 1, "00:00"), 120, server)


@pytest.fixture
def two_logs(site):
    site.logs["paths"] = ["*.log*"]
    return site.log, site.folder / "other.log"


@pytest.mark.parametrize("lead", [-2, 0, 2])
@pytest.mark.parametrize("twin", TWINS)
def test_second_log_of_the_same_requests_is_confirmed_once(site, two_logs, twin, lead):
    log, other = two_logs
    lines = split(visits(at(1, "00:00"), at(1, "12:00"), 40))
    log.write_bytes(b"".join(lines[:600]))
    site.load()
    other.write_bytes(TWINS[twin](log.read_bytes()))
    confirm(site, "copy")
    for end in (603, 620, 1000, len(lines) + 2):
        log.write_bytes(b"".join(lines[:end]))
        other.write_bytes(TWINS[twin](b"".join(lines[: end + lead])))
        site.load()
    rotate(log), rotate(other)
    log.write_bytes(later := visits(at(1, "12:00"), at(2), 40))
    other.write_bytes(TWINS[twin](later))
    site.load()
    assert (site.counts("logs"), alerts(site)) == (counted(*lines, later), {})

    assert site.etl("reload", "--from", day(1), "--to", day(1)).code == 0
    assert site.counts("logs") == counted(*lines, later)


def test_confirmed_excerpt_that_is_deleted_costs_its_log_nothing(site, two_logs):
    log, other = two_logs
    for end in ("06:00", "09:00", "12:00"):
        log.write_bytes(visits(at(1, "00:00"), at(1, end), 40))
        other.write_bytes(grep(b"GET /7", log.read_bytes()))
        confirm(site, "copy") if end == "06:00" else site.load()
    other.unlink()
    log.write_bytes(whole := visits(at(1, "00:00"), at(2), 40))
    site.load()
    assert (site.counts("logs"), alerts(site)) == (counted(whole), {})


def test_edit_at_each_rotation_is_confirmed_once(site):
    for number in (1, 2, 3):
        site.log.write_bytes(b"".join(split(whole_day(number))[:300]))
        site.load()
        rotate(site.log).write_bytes(re.sub(rb"\d+(\.\d+){3}", b"x.x.x.x", whole_day(number)))
        confirm(site, "copy") if number == 1 else site.load()
    assert site.counts("logs").total() == counted(*map(whole_day, (1, 2, 3))).total()


def test_standby_that_was_confirmed_counts_after_each_rotation_but_its_excerpt_does_not(
    site, two_logs
):
    written = []
    for number in (1, 2):
        files = by_time(checks(number, CHROME), whole_day(number)), masked(checks(number, CHROME))
        for log, data in zip(two_logs, files, strict=True):
            log.write_bytes(data)
        confirm(site, "new") if number == 1 else site.load()
        written += files
        rotate(two_logs[0]), rotate(two_logs[1])
    assert site.counts("logs") == counted(*written)

    (site.folder / "part.log").write_bytes(grep(b"Firefox", written[2]))
    assert "part.log was not loaded" in site.etl("load").err


def test_one_copy_between_two_servers_costs_their_later_logs_no_line(site, two_logs):
    site.logs["count"] = "requests"
    log, other = two_logs
    log.write_bytes(whole_day(1)), other.write_bytes(masked(whole_day(1)))
    confirm(site, "copy")
    rotate(log), rotate(other)
    files = [split(by_time(checks(2), whole_day(2, server))) for server in "ab"]
    for end in (10, 30, 2000, None):
        for path, lines in zip(two_logs, files, strict=True):
            path.write_bytes((masked if path == other else bytes)(b"".join(lines[:end])))
        site.load()
    assert site.counts("logs") == counted(whole_day(1), *files[0], *files[1])


def test_later_answer_overrules_an_earlier_one(site, two_logs):
    log, other = two_logs
    for number, verdict in enumerate(["new", "copy", None], 1):
        log.write_bytes(whole_day(number))
        site.load()
        other.write_bytes(masked(whole_day(number)))
        site.etl("load", *([other, "--confirm", verdict] if verdict else []))
        rotate(log), rotate(other)
    assert site.counts("logs") == counted(*map(whole_day, (1, 1, 2, 3)))


def test_servers_that_begin_alike_and_are_masked_both_count_in_full(site, two_logs):
    site.logs["count"] = "requests"
    night = b"".join(split(checks(1))[:300])
    for log in two_logs:
        log.write_bytes(night)
    site.load()
    files = [night + visits(at(1, "08:00"), at(2), 60, server) for server in "ab"]
    for log, data in zip(two_logs, files, strict=True):
        rotate(log).write_bytes(masked(data))
    site.load()
    assert site.counts("logs") == counted(*files)


@pytest.mark.parametrize("is_answered", [True, False])
def test_day_lacks_the_new_lines_of_a_refused_copy_though_another_server_covers_it(
    site, two_logs, is_answered
):
    log, other = two_logs
    other.write_bytes(b"".join(whole_day(number, "b") for number in (1, 2, 3)))
    log.write_bytes(first := whole_day(1))
    site.load()
    log.write_bytes(grep(b"Firefox", first) + whole_day(2))
    append(other, whole_day(4, "b"))
    assert site.etl("load").code == 1
    assert (site.states("logs")[2], list(alerts(site))) == ("partial", ["refused_files"])

    if is_answered:
        confirm(site, "copy")
    log.unlink()
    site.load()
    assert (site.states("logs")[2], bool(alerts(site))) == (
        ("complete", False) if is_answered else ("partial", True)
    )


def test_refused_excerpt_leaves_no_mark(site):
    site.log.write_bytes(whole := b"".join(map(whole_day, (1, 2, 3))))
    (site.folder / "access.log.part").write_bytes(grep(b"Firefox", whole))
    assert site.etl("load").code == 1
    assert (site.states("logs")[2], alerts(site)) == ("complete", {})
