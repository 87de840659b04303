"""An edited copy counts no line twice, and another server's log counts with no question."""

import gzip
import re
from datetime import timedelta

import pytest

from etl.feeds.files.similarity import are_alike
from tests.harness import CHROME, at
from tests.logs.helpers import (
    alerts,
    append,
    by_time,
    checks,
    confirm,
    counted,
    line,
    masked,
    rotate,
    split,
    tally,
    visits,
)

MIDNIGHT = "00:00"
FIRST, SECOND = (visits(at(n, MIDNIGHT), at(n + 1, MIDNIGHT), 40) for n in (1, 2))
THIRD = visits(at(3, MIDNIGHT), at(3, "03:00"), 40)
AS_THE_RELEASE_LEFT_IT = """update warehouse.files set sample = null, first_time = null;
    delete from warehouse.file_hours; delete from warehouse.file_seals"""


def write(site, **files):
    for name, data in files.items():
        (site.folder / f"access.log.{name}").write_bytes(data)


def test_logs_that_are_masked_at_each_rotation_count_each_line_once(site):
    for data in (FIRST, SECOND):
        append(site.log, b"".join(split(data)[:300]))
        site.load()
        append(site.log, b"".join(split(data)[300:]))
        rotate(site.log).write_bytes(gzip.compress(masked(data)))
    assert "300 lines already counted from other files" in site.load()["logs"].summary
    assert site.load()["logs"].summary == "nothing new"
    assert site.counts("logs") == counted(FIRST, SECOND)
    assert (site.states("logs"), alerts(site)) == ({1: "partial", 2: "open"}, {})


def test_masked_log_of_which_one_line_was_read_counts_it_once(site):
    site.log.write_bytes(first := line(at(1, MIDNIGHT), "curl/8"))
    site.load()
    site.log.write_bytes(masked(first + FIRST))
    site.load()
    assert site.counts("logs") == counted(first, FIRST)


def test_real_log_is_like_its_edited_copies_and_unlike_its_other_half(shared_data):
    def sample(lines):
        return tally(b"".join(lines))[1].sample

    lines = split(gzip.decompress((shared_data / "access.log.gz").read_bytes()))
    whole = sample(lines)
    assert are_alike(whole, sample(each for each in lines if b".png" not in each))
    assert are_alike(whole, sample(lines[9000:]))
    assert not are_alike(sample(lines[::2]), sample(lines[1::2]))


@pytest.mark.parametrize("is_first_load", [True, False])
def test_joined_copies_beside_their_parts_add_nothing_and_the_log_goes_on(site, is_first_load):
    site.log.write_bytes(THIRD)
    write(site, **{"1": SECOND, "2": FIRST})
    if not is_first_load:
        site.load()
    write(site, all=THIRD + SECOND + FIRST, twice=gzip.compress(FIRST + SECOND + SECOND))
    site.load()
    append(site.log, more := visits(at(3, "03:00"), at(3, "09:00")))
    site.load()
    assert site.counts("logs") == counted(FIRST, SECOND, THIRD, more)


@pytest.mark.parametrize("verdict", ["copy", "new"])
@pytest.mark.parametrize("is_first_load", [True, False])
@pytest.mark.parametrize("before", [b"", THIRD], ids=["alone", "joined"])
def test_log_that_differs_from_one_beside_it_only_in_addresses_is_not_guessed_at(
    site, verdict, is_first_load, before
):
    write(site, a=FIRST)
    if not is_first_load:
        site.load()
    write(site, b=before + FIRST.replace(b"203.0.113.9", b"198.51.100.77"))
    confirm(site, verdict)
    assert site.counts("logs") == counted(FIRST, before, FIRST * (verdict == "new"))


EDITS = {
    "filtered": lambda data: b"".join(n for n in split(data) if b"Firefox" not in n),
    "filtered and masked": lambda data: masked(b"".join(split(data)[::3])),
    "trimmed": lambda data: b"".join(split(data)[1000:-5]),
    "its last lines, masked": lambda data: masked(b"".join(split(data)[-20:])),
    "one visitor erased": lambda data: data.replace(split(data)[700], b""),
    "one path scrubbed": lambda data: data.replace(b"GET /7 ", b"GET /x "),
    "one agent scrubbed": lambda data: re.sub(rb'(GET /7 .*)"M.*"', rb'\1"x"', data),
    "sorted into itself": lambda data: by_time(data, data),
    "versions masked too": lambda data: re.sub(rb"\d+(\.\d+){3}", b"x.x.x.x", data),
    "reversed": lambda data: b"".join(reversed(split(data))),
}


@pytest.mark.parametrize("edit", EDITS)
def test_other_edited_copy_is_refused_until_confirmed(site, edit):
    site.log.write_bytes(FIRST)
    site.load()
    site.log.write_bytes(EDITS[edit](FIRST) + SECOND)
    confirm(site, "copy")
    assert (site.counts("logs"), alerts(site)) == (counted(FIRST, SECOND), {})


def test_first_load_counts_the_original_and_refuses_its_excerpt_and_a_merger(site):
    other = visits(at(1, MIDNIGHT), at(2, MIDNIGHT), 70, "b")
    write(site, a=FIRST, b=other, few=EDITS["filtered"](FIRST), both=by_time(FIRST, other))
    refused = re.findall(r"access\.log\.(\w+) was not loaded", site.etl("load").err)
    assert (sorted(refused), site.counts("logs")) == (["both", "few"], counted(FIRST, other))


def test_file_confirmed_as_new_counts_in_full_and_is_not_questioned_again(site):
    mirrored = masked(EDITS["filtered"](FIRST))
    site.log.write_bytes(FIRST)
    write(site, mirror=mirrored)
    confirm(site, "new")
    append(site.log, SECOND)
    append(site.folder / "access.log.mirror", more := masked(EDITS["filtered"](SECOND)))
    site.load()
    assert site.counts("logs") == counted(FIRST, SECOND, mirrored, more)


@pytest.mark.parametrize("agent", ["ELB-HealthChecker/2.0", CHROME])
def test_servers_with_the_same_health_checks_count_with_no_question(site, agent):
    files = {
        name: by_time(checks(1, agent), visits(at(1, "00:01"), at(1, "23:00"), seconds, name))
        for name, seconds in {"a": 60, "b": 60, "quiet": 900}.items()
    }
    if agent != CHROME:
        files["standby"] = masked(checks(1))
    write(site, **files)
    site.load()
    assert site.counts("logs") == counted(*files.values())


def test_busy_servers_with_the_same_few_pages_are_no_copies(site):
    def busy(server, lines_a_second):
        seconds = [
            at(1, f"{hour}:00") + timedelta(seconds=n) for hour in (10, 11) for n in range(9)
        ]
        data = (visits(n, n + timedelta(seconds=1), 1 / lines_a_second, server) for n in seconds)
        return re.sub(rb"GET /\d*(\d) ", rb"GET /\1 ", b"".join(data))

    files = {name: busy(name, rate) for name, rate in {"a": 20, "b": 100, "c": 500}.items()}
    write(site, **files)
    site.load()
    assert site.counts("logs") == counted(*files.values())


def test_files_that_the_release_read_are_sampled_if_they_are_still_there(site):
    write(site, a=FIRST)
    site.load()
    site.warehouse.run(AS_THE_RELEASE_LEFT_IT)
    write(site, few=EDITS["filtered and masked"](FIRST))
    confirm(site, "copy")
    assert site.counts("logs") == counted(FIRST)


@pytest.mark.parametrize(
    "edit",
    [masked, lambda data: data[1:], EDITS["filtered"], EDITS["trimmed"], lambda data: THIRD + data],
)
def test_copy_of_a_file_that_only_the_release_saw_is_refused_but_no_other_server(site, edit):
    site.log.write_bytes(FIRST)
    site.load()
    site.warehouse.run(AS_THE_RELEASE_LEFT_IT)
    site.log.write_bytes(
        other := visits(at(1, MIDNIGHT), at(2, MIDNIGHT), 40, "b").replace(b"Mac", b"X")
    )
    site.load()
    write(site, copy=edit(FIRST) + SECOND)
    confirm(site, "copy")
    assert site.counts("logs") == counted(FIRST, SECOND, other, THIRD * (THIRD in edit(FIRST)))


def test_two_equal_joined_copies_are_read_only_once(site):
    write(site, a=FIRST, b=SECOND, all=FIRST + SECOND, bak=FIRST + SECOND)
    site.load()
    assert site.load()["logs"].summary == "nothing new"
    assert site.counts("logs") == counted(FIRST, SECOND)
