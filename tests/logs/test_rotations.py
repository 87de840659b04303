"""Random histories of two servers' logs, against a count of what each one wrote."""

import bz2
import gzip
import os
import re
from collections import Counter
from contextlib import suppress
from datetime import timedelta
from itertools import count

import pytest
from hypothesis import HealthCheck, Phase, example, given, settings
from hypothesis import strategies as st

from etl.errors import EtlError
from etl.feeds.files import fingerprint
from etl.subjects.usage.logs import load
from tests.harness import at, day
from tests.logs.helpers import (
    KINDS_OF_LOSS,
    append,
    counted,
    grep,
    line,
    masked,
    retimed,
    rotate,
    split,
    visits,
)

LONG = int(os.environ.get("ETL_TEST_HISTORIES", 0))
SERVER, NUMBER = st.integers(0, 1), st.integers(0, 200)
STEPS = st.lists(
    st.tuples(st.sampled_from(["write", "write", "write", "write_part"]), SERVER, NUMBER)
    | st.tuples(
        st.sampled_from(["rename", "copy_truncate", "compress", "copy", "expire"]), SERVER, NUMBER
    )
    | st.just(("load", 0, 0)),
    min_size=8,
    max_size=30,
)
FACTS = """select day, ua_string, views from warehouse.agent_views
    join warehouse.useragents on useragents.id = useragent_id
    join warehouse.sources on sources.id = source_id where name = %s"""
SETTINGS = settings(
    max_examples=LONG or 12,
    derandomize=not LONG,
    deadline=None,
    # Shrinking takes minutes.
    phases=tuple(Phase) if LONG else (Phase.explicit, Phase.generate),
    suppress_health_check=[HealthCheck.too_slow],
)


class Server:
    """Each of its files begins with the same health checks as the other server's."""

    def __init__(self, folder, name, run):
        self.live, self.name, self.run = folder / f"{name}.log", name, run
        self.written, self.serial = Counter(), count()
        self.rotated, self.loaded = [], []
        self.rest = b""
        self._begin()

    def write(self, number):
        for _ in range(number % 3 + 1):
            self.write_part(number)
            self._finish_line()

    def write_part(self, number):
        self._finish_line()
        agent, when = f"agent {number % 2}", number % 4 + 1
        text = line(at(when), agent, f"/{self.name}/{next(self.serial)}")
        self.written[day(when), agent] += 1
        # Often just before the line feed.
        cut = -1 if number % 2 else number % len(text)
        append(self.live, text[:cut])
        self.rest = text[cut:]

    def rename(self, number):
        self.close(number)
        self.rotated.append(self.live.rename(self._new_name()))
        self._begin()

    def copy_truncate(self, number):
        self.close(number)
        self.rotated.append(self._new_name())
        self.rotated[-1].write_bytes(self.live.read_bytes())
        self._begin()

    def compress(self, number):
        for path in self.rotated:
            if (data := path.read_bytes()).startswith(b"203"):
                path.write_bytes((gzip if number % 2 else bz2).compress(data))

    def copy(self, number):
        data = self.live.read_bytes()
        self._new_name().write_bytes(data[: len(data) - number % 2 * number])

    def expire(self, _):
        for path in self.loaded:
            path.unlink()
        self.rotated = [path for path in self.rotated if path not in self.loaded]
        self.loaded = []

    def close(self, number):
        """Give the file a line of its own, or nobody could tell it from a copy of the other's."""
        self.write(number)
        if number % 2:
            self.write_part(1)
            self.rest = b""

    def _begin(self):
        checks = len(self.written) % 3 + 1
        self.live.write_bytes(line(agent="health", path=f"/{self.run}") * checks)
        self.written[day(1), "health"] += checks

    def _finish_line(self):
        append(self.live, self.rest)
        self.rest = b""

    def _new_name(self):
        return self.live.with_suffix(f".log.{next(self.serial)}")


@pytest.mark.slow
def test_no_history_of_rotations_loses_or_doubles_a_line(site, monkeypatch):
    # Small enough for these files to have checkpoints, and lines beyond the opening.
    monkeypatch.setattr(fingerprint, "BYTES_BETWEEN_CHECKPOINTS", 256)
    monkeypatch.setattr(fingerprint, "OPENING_LINES", 2)
    monkeypatch.setattr(load, "enrich_and_roll_up", lambda *_: "")
    runs = count()

    @SETTINGS
    @given(STEPS)
    def history(steps):
        name = f"run{next(runs)}"
        (folder := site.folder / name).mkdir()
        site.settings["sources"] = {name: {"paths": [f"{name}/*"]}}
        servers = [Server(folder, each, name) for each in "ab"]
        for step, which, number in steps:
            if step != "load":
                getattr(servers[which], step)(number)
                continue
            site.load()
            for server in servers:
                server.loaded = list(server.rotated)
        for server in servers:
            server.close(0)
        site.load()
        found = {(when, agent): n for when, agent, n in site.warehouse.run(FACTS, name)}
        assert found == servers[0].written + servers[1].written

    history()


class Site:
    """Two servers behind one balancer, whose logs rotate together and are edited afterwards."""

    def __init__(self, project, number):
        name = f"run{number}"
        self.project, self.name, self.now = project, name, at(-20 * number)
        (folder := project.folder / name).mkdir()
        self.logs, self.serial = [folder / "a.log", folder / "b.log"], count()
        self.written, self.clock, self.pattern = Counter(), timedelta(), "*"
        self.wait(0)
        self.load(0)

    def wait(self, number):
        start, self.now = self.now, self.now + timedelta(hours=3 + number % 30)
        hours = range((self.now - start) // timedelta(hours=1))
        for log, seconds in zip(self.logs, (30, 1100), strict=True):
            for hour in (start + timedelta(hours=each) for each in hours):
                data = line(hour, "health", f"/{self.name}")
                data += visits(hour, hour + timedelta(hours=1), seconds, log.name)
                append(log, data)
                self.written += counted(data)

    def rotate(self, number):
        for log in self.logs:
            rotated = rotate(log)
            if number % 2:
                rotated.write_bytes(masked(rotated.read_bytes()))
        self.wait(number // 2)

    def join(self, number):
        parts = sorted(self.logs[0].parent.glob("[ab].log.*"), reverse=number % 2)
        self._copy(b"".join(part.read_bytes() for part in parts[: 2 + number % 3]))

    def filter(self, number):
        self._edit(number, lambda data: b"".join(n for n in split(data) if b"Firefox" not in n))

    def excerpt(self, number):
        edits = [
            lambda data: b"".join(split(data)[number + 20 :][: number % 50 + 1]),
            lambda data: grep(b"GET /%d " % (number % 99), data),
            lambda data: masked(b"".join(split(data)[number % 70 :: 70])),
        ]
        self._edit(number, edits[number % len(edits)])

    def retime(self, number):
        changes = [lambda time: time.replace(second=0), lambda time: time - timedelta(hours=2)]
        self._edit(number, lambda data: retimed(data, changes[number % 2]), is_loaded=True)

    def mismatch(self, number):
        self.pattern = "[ab].log" if number % 4 else "*"

    def jump(self, number):
        self.clock = timedelta(days=[-3, -2, 20][number % 3])
        self.load(number)
        self.clock = timedelta()

    def load(self, _):
        self.project.settings["sources"] = {self.name: {"paths": [f"{self.name}/{self.pattern}"]}}
        has_failed = True
        with suppress(EtlError):
            self.project.load(self.now + self.clock)
            has_failed = False
        found = self.stored()
        assert not found - self.written
        whole = {
            day(n) for n, state in self.project.states(self.name).items() if state == "complete"
        }
        short = {when for when, _ in self.written - found}
        assert has_failed or not whole & short
        assert has_failed or not short or self.alerts()

    def stored(self):
        return Counter({key[:2]: key[2] for key in self.project.warehouse.run(FACTS, self.name)})

    def alerts(self):
        ours = (each for each in self.project.alerts() if each["source"] == self.name)
        return [each["message"] for each in ours if each["kind"] in KINDS_OF_LOSS]

    def _edit(self, number, edit, is_loaded=False):
        if self.pattern == "*" and (parts := sorted(self.logs[0].parent.glob("a.log*"))):
            if is_loaded:
                # Of two new files with different times, nothing tells which has the right ones.
                self.load(0)
            self._copy(edit(parts[number % len(parts)].read_bytes()))

    def _copy(self, data):
        self.logs[0].with_name(f"copy-{next(self.serial)}").write_bytes(data)


@pytest.mark.slow
def test_no_history_of_edits_patterns_and_clocks_doubles_a_line_or_hides_a_loss(site):
    runs, kinds = count(), ["wait", "rotate", "rotate", "join", "mismatch", "jump"]
    kinds += ["filter", "excerpt", "excerpt", "retime"]

    @SETTINGS
    @given(
        st.lists(
            st.tuples(st.sampled_from([*kinds, "load", "load"]), NUMBER), min_size=5, max_size=12
        )
    )
    @example([("mismatch", 1), ("wait", 18), ("rotate", 0), ("wait", 29), ("load", 0)])
    @example([("excerpt", 9), ("excerpt", 7), ("load", 0), ("retime", 0), ("retime", 1)])
    @example([("wait", 29), ("wait", 29), ("jump", 1), ("rotate", 1), ("join", 0)])
    def history(steps):
        servers = Site(site, next(runs))
        for step, number in steps:
            getattr(servers, step)(number)
        servers.mismatch(0)
        servers.load(0)
        # Only a copy is ever refused.
        while refused := re.findall(
            r"load (\S+) --source \w+ --confirm copy", site.etl("load").err
        ):
            assert all("/copy-" in path for path in refused)
            assert not site.etl(
                "load", *refused, "--source", servers.name, "--confirm", "copy"
            ).code
        assert (servers.stored(), servers.alerts()) == (servers.written, [])
        assert set(list(site.states(servers.name).values())[1:]) <= {"complete", "open"}

    history()
