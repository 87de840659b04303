"""No excerpt or copy with other times counts twice, and no second server is taken for one."""

import gzip
import re
from datetime import timedelta
from itertools import product

import pytest

from etl.subjects.usage.logs.known_files import KnownFiles
from etl.subjects.usage.logs.open_log import OpenLog
from tests.harness import CHROME, FIREFOX, IPHONE, at, day
from tests.logs.helpers import (
    alerts,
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
# As a server writes them: a slow request comes after later ones.
SLOW = [each for start in range(0, len(LINES), 7) for each in reversed(LINES[start : start + 7])]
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


@pytest.mark.parametrize("lacks", [b"Firefox", split(RARE)[9]])
def test_day_that_may_lack_lines_of_a_confirmed_copy_is_partial_until_reloaded(site, lacks):
    first, last = visits(at(0), START, 900), visits(START + 2 * HOUR, at(2), 900)
    put(site, "1", first)
    site.log.write_bytes(b"".join(each for each in LINES if lacks not in each))
    site.load()
    site.log.write_bytes(WHOLE)
    confirm(site, "copy")
    append(site.log, last)
    site.load()
    assert site.counts("logs").total() < counted(first, WHOLE, last).total()
    assert site.states("logs")[1] == "partial"

    command = re.search("`etl (.*)`", alerts(site)["left_out"]["remedy"])[1]
    assert site.etl(*command.split()).code == 0
    assert site.counts("logs") == counted(first, WHOLE, last)
    assert (site.states("logs")[1], alerts(site)) == ("complete", {})


def test_day_stays_partial_if_a_reload_finds_only_the_excerpt(site):
    put(site, "1", visits(at(0), START, 900)), put(site, "2", visits(START + 2 * HOUR, at(2), 900))
    site.log.write_bytes(part := WHOLE.replace(split(RARE)[9], b""))
    site.load()
    site.log.write_bytes(WHOLE)
    confirm(site, "copy")
    site.log.write_bytes(part)
    assert site.etl("reload", "--from", day(1), "--to", day(1)).code == 0
    assert (site.states("logs")[1], list(alerts(site))) == ("partial", ["left_out"])


def test_log_that_follows_its_copy_without_duplicates_adds_the_duplicates(site):
    put(site, "uniq", WHOLE)
    site.load()
    site.log.write_bytes(whole := by_time(WHOLE, *LINES[::100]))
    confirm(site, "copy")
    assert (site.counts("logs"), alerts(site)) == (counted(whole), {})


def test_pieces_of_a_split_log_and_the_log_count_once(site):
    for start in range(0, len(LINES), 500):
        put(site, start, b"".join(LINES[start : start + 500]))
    site.load()
    site.log.write_bytes(WHOLE)
    site.load()
    assert site.counts("logs") == counted(WHOLE)


def test_excerpt_that_grows_still_counts_once(site):
    site.log.write_bytes(WHOLE)
    part = put(site, "part", b"".join(split(RARE)[:10]))
    confirm(site, "copy")
    append(part, b"".join(split(RARE)[10:]))
    site.load()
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


@pytest.mark.parametrize(("count", "paths"), [(40, 7), (600, 600)])
def test_script_that_repeats_its_requests_each_day_and_on_each_server_counts(site, count, paths):
    agents, files = [CHROME, CHROME, FIREFOX, IPHONE], []
    for number, server in product((1, 2), (0, 1)):
        start, step = at(number, "00:00"), 24 * HOUR / count
        times = (start + n * step + timedelta(seconds=server * (1 + n % 9)) for n in range(count))
        lines = (line(when, agents[n % 4], f"/{n % paths}") for n, when in enumerate(times))
        put(site, f"{number}.{server}", data := b"".join(lines))
        files.append(data)
        assert site.etl("load").code == 0
    assert site.counts("logs") == counted(*files)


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


@pytest.mark.parametrize(
    "now_there", [None, b"", visits(at(2), at(3), 20)], ids=["no", "empty", "new"]
)
def test_log_that_is_rotated_during_a_comparison_lets_no_excerpt_count(
    site, monkeypatch, now_there
):
    site.log.write_bytes(WHOLE)
    site.load()
    put(site, "part", EXCERPTS["sed"])
    find = KnownFiles.find

    def find_and_rotate(files, file):
        found = find(files, file)
        if found == site.log and not (rotated := site.log.with_name("access.log.1")).exists():
            site.log.rename(rotated)
            if now_there is not None:
                site.log.write_bytes(now_there)
        return found

    monkeypatch.setattr(KnownFiles, "find", find_and_rotate)
    assert "access.log, which changed meanwhile" in site.etl("load").err
    confirm(site, "copy")
    assert site.counts("logs") == counted(WHOLE, now_there or b"")


def test_busy_logs_that_follow_or_accompany_each_other_are_not_read_twice(site, monkeypatch):
    monkeypatch.delattr(OpenLog, "only")
    monkeypatch.delattr(KnownFiles, "lines")
    lines = split(visits(START, START + HOUR / 60, 0.02))
    put(site, "1", b"".join(lines[:1520])), put(site, "2", b"".join(lines[1520:]))
    for name in "ab":
        put(site, name, visits(at(2), at(2) + HOUR, 2, name))
    site.load()
    assert site.counts("logs").total() == 3000 + 2 * 1800


def test_masked_excerpts_that_overlap_count_once(site):
    put(site, "1", b"".join(SLOW[100:700])), put(site, "2", masked(b"".join(SLOW[500:1200])))
    confirm(site, "copy")
    assert (site.counts("logs"), alerts(site)) == (counted(*SLOW[100:1200]), {})


@pytest.mark.parametrize("shared", [2, 20, 900])
@pytest.mark.parametrize("step", [1, -1])
def test_files_that_overlap_at_their_ends_count_once_with_no_question(site, shared, step):
    for lines in (SLOW[:1000], SLOW[1000 - shared :])[::step]:
        site.log.write_bytes(b"".join(lines))
        site.load()
    assert (site.counts("logs"), alerts(site)) == (counted(WHOLE), {})


def test_log_and_a_tail_that_follows_it_count_once_as_both_grow(site):
    for end in (1000, 1003, 1500, 3000):
        site.log.write_bytes(b"".join(SLOW[: end - 2]))
        put(site, "tail", b"".join(SLOW[990:end]))
        site.load()
        assert site.counts("logs") == counted(*SLOW[:end])


def test_repeated_request_or_monitors_lines_at_a_rotation_are_no_overlap(site):
    both = split(by_time(checks(1), checks(1, "Prometheus/2")))
    again = line(at(3), path="/again") * 2
    files = [both[:500], both[490:], [visits(at(2), at(3)), again], [again, visits(at(3), at(4))]]
    for number, lines in enumerate(files):
        put(site, number, b"".join(lines))
    site.load()
    assert site.counts("logs") == counted(*map(b"".join, files))


@pytest.mark.parametrize(
    "words",
    [(b"GET /[1-3]", b"GET /[3-5]"), (b"GET /[1-5]", b"GET /([6-9]|5[01])"), (b"Firefox", b"/7")],
    ids=["a third", "one in twenty", "one browser's"],
)
def test_excerpts_by_different_words_count_the_lines_that_they_share_once(site, words):
    lines = split(visits(at(1), at(2), 40))
    parts = [[n for n in lines if re.search(word, n)] for word in words]
    for number, part in enumerate(parts):
        put(site, number, b"".join(part))
    confirm(site, "copy")
    assert (site.counts("logs"), alerts(site)) == (counted(*{*parts[0], *parts[1]}), {})


@pytest.mark.parametrize("step", [1, -1])
@pytest.mark.parametrize(
    ("change", "keep"),
    [
        (2 * HOUR, lambda lines: lines[1500:]),
        (-5 * HOUR, lambda lines: [each for each in lines if b"GET /7" not in each]),
        (timedelta(seconds=7), lambda lines: [each for each in lines if b"Feed" not in each]),
        (timedelta(seconds=7), lambda lines: lines[:2000] + lines[2010:]),
    ],
)
def test_copy_with_other_times_that_also_lacks_lines_counts_once(site, change, keep, step):
    whole = split(by_time(WHOLE, retimed(RARE, lambda time: time - HOUR / 12)))
    copy = retimed(b"".join(keep(whole)), lambda time: time + change)
    first, second = (b"".join(whole), copy)[::step]
    put(site, "first", first)
    site.load()
    put(site, "second", second)
    confirm(site, "copy")
    assert (site.counts("logs"), alerts(site)) == (counted(*whole), {})


def test_hourly_logs_of_a_script_that_drives_browsers_are_no_copies(site):
    rounds = (START + quarter * HOUR / 4 for quarter in range(4))
    first = b"".join(
        line(start + timedelta(seconds=n), (CHROME, FIREFOX, IPHONE)[n % 3], f"/{n}")
        for start in rounds
        for n in range(9)
    )
    put(site, "1", first), put(site, "2", second := retimed(first, lambda time: time + HOUR))
    site.load()
    assert site.counts("logs") == counted(first, second)


def test_quiet_servers_late_logs_count_though_the_busy_ones_have_gone(site):
    site.logs["paths"] = ["*/access.log*"]
    files = {}
    for server, start, seconds in ("busy", START, 5), ("quiet", START + HOUR / 3, 3600):
        (site.folder / server).mkdir()
        for age, name in enumerate(["access.log", "access.log.1", "access.log.2"]):
            first = start - age * 24 * HOUR
            # The quiet server's newest file is its longest, and so is read last.
            data = visits(first, first + (3 - bool(age)) * HOUR, seconds, server)
            (site.folder / server / name).write_bytes(files.setdefault((server, age), data))
        site.load()
        for path in site.folder.glob("busy/access.log.*"):
            path.unlink()
    assert site.counts("logs") == counted(*files.values())

    (site.folder / "quiet/access.log.few").write_bytes(b"".join(split(files["busy", 1])[300:303]))
    assert "too few lines to tell" in site.etl("load").err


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


@pytest.mark.parametrize(
    "words", [(b"Chrome", b"GET / "), (b"Googlebot", b"/articles"), (b"/blog", b'" 404 ')]
)
def test_real_logs_excerpts_that_share_a_few_lines_count_them_once(site, shared_data, words):
    whole = gzip.decompress((shared_data / "access.log.gz").read_bytes())
    for number, word in enumerate(words):
        put(site, number, grep(word, whole))
    confirm(site, "copy")
    either = [n for n in split(whole) if n.endswith(b'"\n') and any(word in n for word in words)]
    assert site.counts("logs").total() == len(either)


def test_requests_that_are_repeated_at_once_and_reach_two_servers_count_with_no_question(site):
    lines = split(by_time(WHOLE, *LINES[::20]))
    put(site, "a", b"".join(lines[::2])), put(site, "b", b"".join(lines[1::2]))
    site.load()
    assert site.counts("logs") == counted(*lines)


@pytest.mark.parametrize("share", [2, 50, 1000])
def test_real_log_dealt_to_two_servers_counts_with_no_question(site, shared_data, share):
    lines = split(gzip.decompress((shared_data / "access.log.gz").read_bytes()))
    put(site, "a", b"".join(each for n, each in enumerate(lines, 1) if n % share))
    put(site, "b", b"".join(lines[share - 1 :: share]))
    site.load()
    assert site.counts("logs").total() == REAL_REQUESTS
