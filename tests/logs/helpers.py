"""Lines to write, and what they should count as."""

import random
import re
import shlex
from collections import Counter
from datetime import UTC, datetime, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

from etl.config.sources import LogSource
from etl.subjects.usage.logs.filters import Filters
from etl.subjects.usage.logs.formats.choice import format_of
from etl.subjects.usage.logs.kinds import ASSET, OTHER, PAGES
from etl.subjects.usage.logs.tally import Chunk, Tallier
from etl.subjects.usage.logs.timeline import Clock
from tests.harness import CHROME, FIREFOX, IPHONE, at, day

CASES = Path(__file__).with_name("cases")


def line(when=None, agent=CHROME, path="/", status=200, method="GET"):
    """One line of a combined log."""
    stamp = f"{when or at(1):%d/%b/%Y:%H:%M:%S %z}"
    request = f"{method} {path} HTTP/1.1"
    return f'203.0.113.9 - - [{stamp}] "{request}" {status} 5 "-" "{agent}"\n'.encode()


def lines(number, count, agent=CHROME):
    """Distinct lines of that day."""
    return b"".join(line(at(number), agent, f"/{n}") for n in range(count))


def views(*triples):
    return Counter({(day(number), agent): count for number, agent, count in triples})


def append(path, data):
    with path.open("ab") as file:
        file.write(data)


def tally(block, zone="UTC", kinds=(OTHER, *PAGES, ASSET), now=None, **settings):
    """The lines of those kinds by day and agent, and their summary. No database is needed."""
    source = LogSource(paths="unused", **settings)
    written_in = ZoneInfo(source.timezone or "UTC")
    now = now or datetime(2026, 1, 1, tzinfo=UTC)
    tallier = Tallier(format_of(source), Filters(source), Clock(ZoneInfo(zone), written_in, now))
    found = tallier.tally([Chunk(1, b"", block)])
    counts = Counter()
    for (when, agent, kind), n in found.counts().items():
        if kind in kinds:
            counts[when, agent] += n
    return counts, found.summary


def requests(project):
    """All lines by day and agent."""
    rows = project.warehouse.run(
        "select usage_date, ua_string, requests from report.dailyuseragentuse "
        "join report.useragents on id = useragent_id"
    )
    return Counter({(when, agent): count for when, agent, count in rows})


def visit(number, agent, pages, assets, status=200):
    """An agent's page views and assets on that day."""
    styles = (line(at(number), agent, f"/{n}.css") for n in range(assets))
    return b"".join([*(line(at(number), agent, f"/{n}", status) for n in range(pages)), *styles])


def as_released(site):
    """Load the log as the first release did: every line a view, and no kinds."""
    site.logs["count"] = "requests"
    site.load()
    del site.logs["count"]
    kinds = "requests = null, pages = null, cached_pages = null, assets = null"
    site.warehouse.run(f"update warehouse.agent_views set {kinds}")
    site.warehouse.run("update warehouse.sources set unit = null")


KINDS_OF_LOSS = ("gap", "unmatched_files", "refused_files", "bad_lines", "left_out")


def alerts(project):
    """The open alerts about lines that are lacking, by kind."""
    return {each["kind"]: each for each in project.alerts() if each["kind"] in KINDS_OF_LOSS}


def visits(start, end, seconds=60, server="a"):
    """A line every so many seconds, of several browsers and pages that no other server has."""
    chance, step = random.Random(f"{server}{start}"), timedelta(seconds=seconds)
    return b"".join(
        line(start + n * step, chance.choice([CHROME, FIREFOX, IPHONE]), f"/{chance.randrange(99)}")
        for n in range((end - start) // step)
    )


def masked(data):
    return data.replace(b"203.0.113.9", b"0.0.0.0")


def counted(*files):
    """Lines by day and agent, counted without the product."""
    found = re.findall(rb'\[(\d+/\w+/\d+):.* "(.*)"\n', b"".join(files))
    days = {text: datetime.strptime(f"{text.decode()}Z", "%d/%b/%Y%z") for text in dict(found)}
    return Counter((days[text].date(), agent.decode()) for text, agent in found)


def rotate(log):
    """As logrotate does with `create`."""
    numbers = (int(path.suffix[1:]) for path in log.parent.glob(f"{log.name}.*"))
    for number in sorted(numbers, reverse=True):
        log.with_name(f"{log.name}.{number}").rename(log.with_name(f"{log.name}.{number + 1}"))
    rotated = log.rename(log.with_name(f"{log.name}.1"))
    log.touch()
    return rotated


def split(data):
    return data.splitlines(keepends=True)


def by_time(*files):
    return b"".join(sorted(split(b"".join(files)), key=lambda each: each.partition(b"[")[2][:20]))


def confirm(site, verdict):
    """Run the command that the refusal names."""
    refused = site.etl("load")
    assert refused.code == 1, refused.out
    command = re.search(f"`etl ([^`]* --confirm {verdict})`", refused.err)[1]
    assert site.etl(*shlex.split(command)).code == 0
    assert site.load()["logs"].summary == "nothing new"


def checks(number, agent="ELB-HealthChecker/2.0"):
    start = at(number, "00:00")
    return b"".join(line(start + timedelta(seconds=n), agent, "/up") for n in range(0, 86400, 20))


def grep(word, data):
    return b"".join(each for each in split(data) if word in each)


def retimed(data, change):
    def stamp(found):
        time = datetime.strptime(found[1].decode(), "%d/%b/%Y:%H:%M:%S %z")
        return f"[{change(time):%d/%b/%Y:%H:%M:%S %z}]".encode()

    return re.sub(rb"\[(\d+/\w+/[^]]*)]", stamp, data)
