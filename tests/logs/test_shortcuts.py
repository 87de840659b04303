"""The quick ways of reading a block give what the plain ones do, however damaged its lines."""

import random
import sys
from datetime import UTC, datetime, timedelta, timezone
from zoneinfo import ZoneInfo

import pytest

from etl.config.sources import LogSource
from etl.feeds.files.lines import LONGEST_BLOCK, LONGEST_LINE
from etl.subjects.usage.logs import workers
from etl.subjects.usage.logs.filters import Filters
from etl.subjects.usage.logs.formats import hints, pattern, times
from etl.subjects.usage.logs.formats.choice import format_of
from etl.subjects.usage.logs.tally import Chunk, Tallier
from etl.subjects.usage.logs.timeline import Clock
from tests.logs.helpers import line
from tests.logs.servers import AGENT, COMMON, ISO, docker, kubernetes, lines_of

NOW = datetime(2025, 3, 9, tzinfo=UTC)
NGINX = '$host $ip - - [$time_local] "$request" $status $bytes "$referer" "$http_user_agent"'
PATHS = ("/", "/a?b.css", "/a.css?v=1", "/a b", "/a.js#?", "/.env", "/a;.png?", "http://h?x/a.js")
AGENTS = (AGENT, "-", "", r"a \"quoted\" one", r"back\\", r"\x22\xff", "Mozilla/5.0 é")
DAMAGE = (
    *(bytes([each]) for each in b'"\\\0\xff\xc3\n\r\t ?[]#=9'),
    *(b'\\"', b"\xef\xbb\xbf", b"", b"x" * 5000, b' sec_ch_ua_model="K"', b' brands="B"'),
)
SETTINGS = (
    {},
    {"segment": "host", "hints": {"brands": "brands"}},
    {"exclude_paths": "*.css", "statuses": ["2xx", "404"], "hints": False},
)
ZONES = ("UTC", "Asia/Kathmandu", "America/New_York")


def block_of(server, seed):
    """Requests around a midnight or around the latest time allowed, in order or not."""
    chance, lines = random.Random(f"{server}{seed}"), []
    offsets = chance.choice([[0], [0], [330], [-300], [0, 60]])
    start = NOW + timedelta(hours=chance.choice([-25, -20, -6, 23]))
    step, jitter = chance.choice([0.1, 20, 90]), chance.choice([0, 0, 40, 10**6])
    damaged, wrap = chance.choice([0, 0.01, 0.3]), chance.choice([str] * 6 + [docker, kubernetes])
    for number in range(150):
        moment = start + timedelta(seconds=number * step - chance.random() * jitter)
        local = moment.astimezone(timezone(timedelta(minutes=chance.choice(offsets))))
        stamp = f"{local:%d/%b/%Y:%H:%M:%S %z}"
        if chance.random() < 0.02:
            stamp = chance.choice(["31/Feb" + stamp[6:], stamp[:12] + "25" + stamp[14:]])
        request = map(chance.choice, (["GET", "GET", "POST"], PATHS, [200, 304, 404], AGENTS))
        text = lines_of(*request)[server].replace(COMMON, stamp)
        data = wrap(text.replace(ISO, f"{moment:%Y-%m-%dT%H:%M:%S.%f}Z")).encode()
        while chance.random() < damaged:
            place = chance.choice([chance.randrange(len(data) + 1), len(data)])
            data = data[:place] + chance.choice(DAMAGE) + data[place + chance.choice([0, 1, 99]) :]
        lines.append(data + b"\n")
    return b"".join(lines)


def tallier(zone="UTC", **settings):
    source, clock = LogSource(paths="unused", **settings), Clock(ZoneInfo(zone), UTC, NOW)
    return Tallier(format_of(source), Filters(source), clock, "segment" in settings)


def in_order(tally):
    """The order of an agent's lines within a day means nothing."""
    for by_host in tally.views.values():
        for by_agent in by_host.values():
            by_agent.update({agent: sorted(kinds) for agent, kinds in by_agent.items()})
    return tally


@pytest.mark.parametrize("server", lines_of(), ids=" ".join)
def test_shortcuts_change_no_count_and_no_bad_line(server, monkeypatch):
    names = ["auto", server[0], *[NGINX] * (server[0] == "combined")]
    seeds = range(60 if server[0] == "combined" else 4)
    blocks = [block_of(server, seed) for seed in seeds]

    def tallies():
        found = [
            tallier(ZONES[n % 3], format=names[n // 2 % len(names)], **SETTINGS[n // 3 % 3]).tally(
                [Chunk(7, b"", block)]
            )
            for n, block in enumerate(blocks)
        ]
        return list(map(in_order, found))

    quick = tallies()
    monkeypatch.setattr(pattern.PatternFormat, "_all_at_once", lambda *_: None)
    monkeypatch.setattr(pattern, "WITHOUT_QUERY", pattern.QUOTED_TARGET)
    monkeypatch.setattr(times, "share_an_offset", lambda _: False)
    monkeypatch.setattr(hints, "USUAL_LABEL", b"")
    assert quick == tallies()
    assert any(each.summary.requests for each in quick)


def test_any_byte_at_any_place_of_a_time_reads_as_it_does_line_by_line(monkeypatch):
    good, reader = line(), tallier(format="combined")
    blocks = [
        good + good[:place] + bytes([byte]) + good[place + 1 :] + good
        for place in range(good.index(b"["), good.index(b"]") + 1)
        for byte in b'0369aZ_ /:+-[]"\n\xff'
    ]

    quick = [reader.tally([Chunk(1, b"", block)]) for block in blocks]
    monkeypatch.setattr(pattern.PatternFormat, "_all_at_once", lambda *_: None)
    assert quick == [reader.tally([Chunk(1, b"", block)]) for block in blocks]
    assert {each.summary.bad for each in quick} == {0, 1, 2}


def test_workers_give_the_tallies_of_one_process(monkeypatch):
    monkeypatch.setattr("os.cpu_count", lambda: 2)
    monkeypatch.setattr(workers, "BYTES_ALONE", 0)
    monkeypatch.setattr(workers, "BATCH_BYTES", 1)
    longest = line(agent="a" * (LONGEST_LINE - len(line(agent="")))) * 2
    assert len(longest) == LONGEST_BLOCK
    blocks = [longest, *(block_of(("combined", "Apache"), seed) for seed in range(9))]
    chunks = [Chunk(1000 * n, b"", block) for n, block in enumerate(blocks)]
    pool, switch_seconds = workers.WorkerPool(tallier()), sys.getswitchinterval()
    try:
        # A batch at a time, so that each goes to the worker and every slot is used again.
        found = [tally for chunk in chunks for tally in pool.tallies([chunk])]
        at_once = list(pool.tallies(chunks))
    finally:
        pool.close()
    assert sys.getswitchinterval() == switch_seconds
    assert found == [tallier().tally([chunk]) for chunk in chunks]
    assert sorted(map(found.index, at_once)) == list(range(len(chunks)))
