"""No excerpt or copy with other times counts twice, and no second server is taken for one."""

import gzip
import re
from datetime import timedelta

import pytest

from etl.subjects.usage.logs.known_files import KnownFiles
from etl.subjects.usage.logs.open_log import OpenLog
from tests.harness import at
from tests.logs.helpers import (
    append,
    by_time,
    checks,
    confirm,
    counted,
    grep,
    line,
    masked,
    retimed,
    split,
    visits,
)

START, HOUR = at(1, "10:00"), timedelta(hours=1)
RARE = b"".join(
    line(START + timedelta(seconds=n * n % 3000 + 300), "FeedReader/1", "/feed", 404)
    for n in range(40, 70)
)
WHOLE = by_time(visits(START, START + 2 * HOUR, 2), RARE)
LINES = split(WHOLE)
EXCERPTS = {
    "sed": b"".join(LINES[700:1200]),
    "sed, masked": masked(b"".join(LINES[700:720])),
    "one line": LINES[900],
    "one path": grep(b"GET /7 ", WHOLE),
    "one path, versions masked": re.sub(rb"\d+(\.\d+){3}", b"x.x.x.x", grep(b"GET /7 ", WHOLE)),
    "one tool": RARE,
    "three lines of a tool": b"".join(split(RARE)[:3]),
}
RETIMED = {
    "another zone, unmarked": retimed(WHOLE, lambda time: time + 2 * HOUR),
    "some seconds later": retimed(WHOLE, lambda time: time + timedelta(seconds=7)),
    "a year earlier, masked": masked(retimed(WHOLE, lambda time: time - timedelta(days=365))),
    "rounded to minutes": retimed(WHOLE, lambda time: time.replace(second=0)),
    "rounded to days": retimed(WHOLE, lambda time: time.replace(hour=0, minute=0, second=0)),
}
# One of its lines is cut short.
REAL_REQUESTS = 9999
QUIET = by_time(checks(1), visits(START + HOUR / 7, START + 2 * HOUR, 1500, "quiet"))


@pytest.fixture(autouse=True)
def count_requests(site):
    site.logs["count"] = "requests"


def put(site, name, data):
    (path := site.folder / f"access.log.{name}").write_bytes(data)
    return path


@pytest.mark.parametrize("name", EXCERPTS)
@pytest.mark.parametrize("original", ["there", "gone", "new too"])
def test_excerpt_of_a_log_is_refused_or_adds_nothing(site, name, original):
    site.log.write_bytes(WHOLE)
    if original != "new too":
        site.load()
    if original == "gone":
        site.log.unlink()
    put(site, "part", EXCERPTS[name])
    if refused := site.etl("load").err:
        assert "access.log.part was not loaded" in refused
        assert site.counts("logs") == counted(WHOLE)
        confirm(site, "copy")
    assert site.counts("logs") == counted(WHOLE)


@pytest.mark.parametrize("name", EXCERPTS)
@pytest.mark.parametrize("is_gone", [False, True])
def test_log_that_follows_its_excerpt_adds_just_the_rest(site, name, is_gone):
    part = put(site, "part", EXCERPTS[name])
    site.load()
    if is_gone:
        part.unlink()
    site.log.write_bytes(WHOLE)
    if site.etl("load").code:
        confirm(site, "copy")
    assert site.counts("logs").total() == len(LINES)


def test_log_that_follows_a_long_excerpt_that_has_gone_says_how_to_count_the_rest(site):
    site.log.write_bytes(grep(b"Firefox", WHOLE))
    site.load()
    site.log.write_bytes(WHOLE)
    assert "`etl reload` counts them" in site.etl("load", site.log, "--confirm", "copy").err
    assert site.etl("reload", "--from", "2025-03-01", "--to", "2025-03-01").code == 0
    assert site.counts("logs") == counted(WHOLE)


def test_pieces_of_a_split_log_and_the_log_count_once(site):
    for start in range(0, len(LINES), 500):
        put(site, start, b"".join(LINES[start : start + 500]))
    site.load()
    site.log.write_bytes(WHOLE)
    site.load()
    assert site.counts("logs") == counted(WHOLE)


def test_excerpt_that_grows_is_questioned_again(site):
    site.log.write_bytes(WHOLE)
    part = put(site, "part", b"".join(split(RARE)[:10]))
    confirm(site, "copy")
    append(part, b"".join(split(RARE)[10:]))
    confirm(site, "copy")
    assert site.counts("logs") == counted(WHOLE)


@pytest.mark.parametrize("is_first", [False, True])
def test_excerpt_of_two_servers_logs_counts_once(site, is_first):
    other = visits(START, START + 2 * HOUR, 3, "b")
    if is_first:
        put(site, "part", grep(b"GET /7 ", WHOLE + other))
        site.load()
    put(site, "a", WHOLE), put(site, "b", other)
    put(site, "part", grep(b"GET /7 ", WHOLE + other))
    while command := re.search(r"`etl ([^`]* --confirm copy)`", site.etl("load").err):
        assert site.etl(*command[1].split()).code == 0
    assert site.counts("logs") == counted(WHOLE, other)


@pytest.mark.parametrize("name", RETIMED)
def test_copy_with_other_times_is_refused_and_then_adds_only_what_follows(site, name):
    site.log.write_bytes(WHOLE)
    site.load()
    site.log.write_bytes(RETIMED[name] + (more := visits(at(2), at(2) + HOUR)))
    assert "at other times" in site.etl("load").err
    confirm(site, "copy")
    assert site.counts("logs") == counted(WHOLE, more)


def test_copy_in_another_zone_and_format_is_refused(site):
    site.log.write_bytes(WHOLE)
    site.load()
    entry = rb'{"time": "2025-03-01T\1+00:00", "request": "\2", "http_user_agent": "\3"}'
    part = re.sub(rb'.*2025:(\S+) .*?"(.*?)".*"(.*)"', entry, EXCERPTS["sed"])
    put(site, "json", part.replace(b"T10:", b"T12:").replace(b"+00:", b"+02:"))
    confirm(site, "copy")
    assert site.counts("logs") == counted(WHOLE)


@pytest.mark.parametrize("order", ["ab", "ba"])
def test_quiet_server_counts_with_no_question_even_if_each_log_is_named_alone(site, order):
    files = {"a": by_time(checks(1), WHOLE), "b": QUIET}
    for name in order:
        (path := site.folder / name).write_bytes(files[name])
        assert site.etl("load", path).code == 0
    assert site.counts("logs") == counted(*files.values())


def test_quiet_server_is_compared_with_a_log_that_has_been_rotated(site):
    site.log.write_bytes(busy := by_time(checks(1), WHOLE))
    site.load()
    put(site, "1.gz", gzip.compress(busy))
    site.log.write_bytes(QUIET)
    site.load()
    assert site.counts("logs") == counted(busy, QUIET)


def test_busy_logs_that_follow_or_accompany_each_other_are_not_read_twice(site, monkeypatch):
    monkeypatch.delattr(OpenLog, "only")
    monkeypatch.delattr(KnownFiles, "lines")
    lines = split(visits(START, START + HOUR / 60, 0.02))
    put(site, "1", b"".join(lines[:1520])), put(site, "2", b"".join(lines[1520:]))
    for name in "ab":
        put(site, name, visits(at(2), at(2) + HOUR, 2, name))
    site.load()
    assert site.counts("logs").total() == 3000 + 2 * 1800


def test_excerpts_that_overlap_count_once(site):
    put(site, "1", b"".join(LINES[100:700])), put(site, "2", b"".join(LINES[500:1200]))
    confirm(site, "copy")
    assert site.counts("logs") == counted(*LINES[100:1200])


def test_few_lines_inside_the_hours_of_a_log_that_has_gone_are_not_guessed_at(site):
    site.log.write_bytes(WHOLE)
    site.load()
    site.log.write_bytes(few := visits(START + HOUR / 3, START + HOUR / 2, 200, "b"))
    assert "too few lines to tell" in site.etl("load").err
    confirm(site, "new")
    assert site.counts("logs") == counted(WHOLE, few)


def test_real_log_counts_once_beside_its_excerpts_and_retimed_copies(site, shared_data):
    whole = gzip.decompress((shared_data / "access.log.gz").read_bytes())
    lines = split(whole)
    site.log.write_bytes(whole)
    site.load()
    words = [b"/robots.txt", b'" 404 ', b'" 500 ', b"UniversalFeedParser", b"Googlebot", b"Opera"]
    copies = [
        *(grep(word, whole) for word in words),
        *(b"".join(lines[start:end]) for start, end in [(-500, None), (4030, 4060), (77, 78)]),
        retimed(whole, lambda time: time.replace(second=0)),
        retimed(whole, lambda time: time - 1000 * HOUR),
    ]
    for number, data in enumerate(copies):
        put(site, number, data)
    site.etl("load")
    assert site.counts("logs").total() == REAL_REQUESTS


@pytest.mark.parametrize("share", [2, 50, 1000])
def test_real_log_dealt_to_two_servers_counts_with_no_question(site, shared_data, share):
    lines = split(gzip.decompress((shared_data / "access.log.gz").read_bytes()))
    put(site, "a", b"".join(each for n, each in enumerate(lines, 1) if n % share))
    put(site, "b", b"".join(lines[share - 1 :: share]))
    site.load()
    assert site.counts("logs").total() == REAL_REQUESTS
