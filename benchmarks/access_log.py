"""A seeded access log of visits: pages, their assets, API calls, redirects and scanners."""

import random
from collections import Counter
from collections.abc import Iterator
from datetime import UTC, datetime, time, timedelta
from itertools import accumulate, count, islice
from pathlib import Path
from typing import NamedTuple

from benchmarks.loads import DAYS, FIRST_DAY

SITE = "https://www.example"
ARTICLES = 20_000
BUNDLES = ("app.{}.css", "app.{}.js", "vendor.{}.js", "inter.{}.woff2", "logo.{}.svg")
PROBES = ("/.env", "/.git/config", "/wp-login.php", "/admin/config.php", "/backup.zip")
VISITS_AT_ONCE = 30


class Request(NamedTuple):
    # "page", "asset" or "other", as docs/reference/page-views.md defines them.
    kind: str
    method: str
    target: str
    status: int
    referrer: str = "-"


def write(path: Path, lines: int, agents: list[str] | None) -> Counter[str]:
    """A combined log of the 90 days before today. With no `agents`, each line has a new one.

    Returns its lines by kind.
    """
    chance, kinds = random.Random(0), Counter[str]()
    start, step = datetime.combine(FIRST_DAY, time.min, UTC), timedelta(days=DAYS) / lines
    with path.open("w", encoding="ascii") as log:
        requests = islice(_interleaved(chance, agents or [""]), lines)
        for number, (address, agent, request) in enumerate(requests):
            kind, method, target, status, referrer = request
            kinds[kind] += 1
            string = agent or f"Mozilla/5.0 (compatible; {chance.getrandbits(128):x})"
            log.write(
                f"{address} - - [{start + number * step:%d/%b/%Y:%H:%M:%S} +0000] "
                f'"{method} {target} HTTP/1.1" {status} {chance.getrandbits(16)} '
                f'"{referrer}" "{string}"\n'
            )
    return kinds


def _interleaved(chance: random.Random, agents: list[str]) -> Iterator[tuple[str, str, Request]]:
    """The address, agent and request of each line, from visits that overlap."""
    weights = list(accumulate(1 / rank for rank in range(1, len(agents) + 1)))
    numbers = count()

    def visit() -> Iterator[tuple[str, str, Request]]:
        [agent] = chance.choices(agents, cum_weights=weights)
        address = "10.{}.{}.{}".format(*chance.randbytes(3))
        is_robot = "bot/" in agent or chance.random() < 0.05
        requests = _robot(chance) if is_robot else _person(chance, next(numbers) // 20_000)
        return ((address, agent, request) for request in requests)

    visits = [visit() for _ in range(VISITS_AT_ONCE)]
    while True:
        turn = chance.randrange(VISITS_AT_ONCE)
        if line := next(visits[turn], None):
            yield line
        else:
            visits[turn] = visit()


def _person(chance: random.Random, release: int) -> Iterator[Request]:
    referrer = chance.choice(("-", "https://search.example/", "https://news.example/item?id=7"))
    is_cached = chance.random() < 0.5
    while True:
        article = _article(chance)
        page = f"/articles/{article}/how-to-read-an-access-log"
        if chance.random() < 0.05:
            yield Request("other", "GET", f"{page}/", 301, referrer)
        if chance.random() < 0.2:
            page += f"?utm_source=mail&click={chance.getrandbits(64):x}"
        yield Request("page", "GET", page, 304 if chance.random() < 0.1 else 200, referrer)
        referrer = SITE + page
        if not is_cached:
            is_cached = True
            for bundle in BUNDLES:
                yield Request("asset", "GET", f"/static/{bundle.format(release)}", 200, referrer)
            yield Request("other", "GET", "/favicon.ico", 200, referrer)
        if chance.random() < 0.7:
            status = 304 if chance.random() < 0.2 else 200
            yield Request("asset", "GET", f"/media/{article}.webp?w=800", status, referrer)
        if chance.random() < 0.3:
            yield Request("other", "POST", "/api/events", 204, referrer)
        if chance.random() < 0.1:
            comments = f"/api/comments/{article}.json?_={chance.getrandbits(40)}"
            yield Request("other", "GET", comments, chance.choice((200, 200, 401, 502)), referrer)
        if chance.random() < 0.5:
            return


def _robot(chance: random.Random) -> Iterator[Request]:
    yield Request("other", chance.choice(("GET", "HEAD")), "/robots.txt", 200)
    for _ in range(chance.randrange(8)):
        if chance.random() < 0.3:
            yield Request("other", "GET", chance.choice(PROBES), 404)
        else:
            yield Request("page", "GET", f"/articles/{chance.randrange(ARTICLES)}", 200)


def _article(chance: random.Random) -> int:
    """A random article. A few are popular, and most are seldom read."""
    return int(ARTICLES ** chance.random())
