"""Cuts of one site's requests are refused beside each other, and separate audiences are not."""

import random
from collections import Counter
from datetime import datetime, timedelta
from typing import NamedTuple

import pytest

from etl.errors import EtlError
from tests.harness import CHROME, FIREFOX, GOOGLEBOT, IE8, IPHONE, at
from tests.logs.helpers import line
from tests.usage.test_overlap import add_app, steady, total

MONITOR = "Mozilla/5.0+(compatible; UptimeRobot/2.0; http://www.uptimerobot.com/)"
LATER = at(9)


class Request(NamedTuple):
    time: datetime
    user: int
    agent: str
    is_page: bool = True


@pytest.fixture(scope="module")
def site():
    """Three days of visits, with a few common agents, a long tail, assets and crawlers."""
    chance, found = random.Random(1), []
    for user in range(600):
        start = at(1, "00:00") + timedelta(seconds=chance.randrange(3 * 86_400 - 600))
        agent = f"{FIREFOX} Build/{int(chance.paretovariate(0.3))}"
        if user % 8 == 7:
            found.append(Request(start, user, f"{GOOGLEBOT} {user}"))
            continue
        for page in range(1 + int(chance.expovariate(0.7))):
            time = start + timedelta(seconds=20 * page)
            found += [Request(time, user, agent, not n) for n in range(chance.randint(1, 5))]
    return sorted(found)


def pages(requests):
    return [each for each in requests if each.is_page and "bot" not in each.agent]


def signed_in(requests):
    return [each for each in requests if each.user % 10 == 0]


def late(requests, seconds=2):
    return [each._replace(time=each.time + timedelta(seconds=seconds)) for each in requests]


def few_agents(requests):
    agents = (CHROME, FIREFOX, IPHONE, IE8)
    return [each._replace(agent=agents[each.user % 4]) for each in requests]


def split(requests, share, key=None):
    """Two random parts, by request or by `key`."""
    chance, parts, chosen = random.Random(1), ([], []), {}
    for number, each in enumerate(requests):
        part = chosen.setdefault(getattr(each, key) if key else number, chance.random() > share)
        parts[part].append(each)
    return parts


def most(requests, share, seed):
    chance = random.Random(seed)
    return [each for each in requests if chance.random() < share]


def rewritten(requests):
    return [each._replace(agent=f"{each.agent}.0") for each in requests]


def noon(requests):
    return requests[0].time.replace(hour=12) + timedelta(days=1)


def scheduled(agent, minutes):
    return [Request(time, 1, agent) for _, time, _ in steady(1, 3)[:: minutes // 10]]


def add_table(project, name, requests):
    add_app(project, name, [(each.user, each.time, each.agent) for each in requests])


def add_log(project, name, requests):
    paths = {True: "/{}", False: "/{}.css"}
    lines = (line(n.time, n.agent, paths[n.is_page].format(n.user)) for n in requests)
    (project.folder / f"{name}.log").write_bytes(b"".join(lines))
    project.settings["sources"][name] = {"paths": f"{name}.log"}


# What the table and the log have of a site's requests.
CUTS = {
    "every request": lambda site: (site, site),
    "page views": lambda site: (pages(site), site),
    "signed-in users": lambda site: (signed_in(pages(site)), site),
    "calls that pass for pages": lambda site: (signed_in(pages(site)), sorted(site + pages(site))),
    "a few agents, two seconds apart": lambda site: (
        few_agents(pages(site)),
        late(few_agents(pages(site))),
    ),
    "ends at noon": lambda site: (
        [each for each in pages(site) if each.time < noon(site)],
        [each for each in site if each.time.date() >= noon(site).date()],
    ),
    "begins at noon": lambda site: (
        [each for each in pages(site) if each.time > noon(site)],
        [each for each in site if each.time.date() <= noon(site).date()],
    ),
    "each misses a fifth": lambda site: (most(pages(site), 0.8, 1), most(site, 0.8, 2)),
    "members, and a log that misses a fifth": lambda site: (
        [each for each in pages(site) if each.user % 3],
        most(site, 0.8, 2),
    ),
    "other strings for the agents": lambda site: (rewritten(pages(site)), site),
    "one of two servers": lambda site: (pages(site), late(split(site, 0.5)[0], 1)),
    "one of two sticky servers": lambda site: (pages(site), split(site, 0.5, "user")[0]),
    "one quiet day with many assets": lambda _: (
        (views := scheduled(CHROME, 120)[:12]),
        sorted(views + 30 * [each._replace(is_page=False) for each in views]),
    ),
    "two views a day, on the minute": lambda _: (scheduled(CHROME, 720),) * 2,
}


@pytest.mark.parametrize("is_table_first", [True, False])
@pytest.mark.parametrize("cut", CUTS)
def test_any_cut_of_a_table_or_its_log_is_refused(project, site, cut, is_table_first):
    steps = list(zip((add_table, add_log), CUTS[cut](site), strict=True))
    (add_first, first), (add_second, second) = steps if is_table_first else steps[::-1]
    project.settings["sources"] = {}
    add_first(project, "first", first)
    project.load(LATER)
    counted = total(project)
    add_second(project, "second", second)

    with pytest.raises(EtlError, match=r"Source second seems .* first_day = .* confirm second"):
        project.load(LATER)

    assert total(project) == counted


@pytest.mark.parametrize(
    "cut",
    [
        lambda views: (most(views, 0.8, 1), most(views, 0.8, 2)),
        lambda views: (views, most(views, 0.15, 1)),
        lambda views: (views, rewritten(views)),
    ],
    ids=["each misses a fifth", "a sample", "other strings for the agents"],
)
def test_two_tables_with_the_same_rows_are_refused(project, site, cut):
    first, second = cut(pages(site))
    project.settings["sources"] = {}
    add_table(project, "first", first)
    add_table(project, "second", second)

    with pytest.raises(EtlError, match="Source second seems"):
        project.load(LATER)

    assert total(project) == len(first)


@pytest.mark.parametrize("sign", ["a later end", "a visitor of its own"])
def test_checkout_that_a_shops_visitors_go_on_to_is_told_from_a_copy(project, site, sign):
    seen = Counter(each.user for each in pages(site))
    last_views = {each.user: each for each in pages(site) if seen[each.user] > 1}.values()
    first_day = [each for each in pages(site) if each.time.date() == site[0].time.date()]
    own = first_day[-1] if sign == "a later end" else first_day[0]._replace(agent=IPHONE)
    checkout = late([own, *most(last_views, 0.3, 1)], 1)
    project.settings["sources"] = {}
    add_table(project, "shop", pages(site))
    add_table(project, "checkout", checkout)

    project.load(LATER)

    assert total(project) == len(pages(site)) + len(checkout)


def test_overlap_that_begins_after_days_of_other_traffic_is_refused_at_that_load(project, site):
    ours, theirs = split(site, 0.5, "user")
    last = site[-1].time.date()
    before = [each for each in theirs if each.time.date() < last]
    project.settings["sources"] = {}
    add_table(project, "app", pages(ours))
    add_log(project, "www", before)
    project.load(LATER)
    counted = total(project)
    add_log(project, "www", before + [each for each in site if each.time.date() == last])

    with pytest.raises(EtlError, match=f"Source www seems .* on {last},"):
        project.load(LATER)

    assert total(project) == counted


@pytest.mark.parametrize(
    ("add_first", "add_second", "share", "key"),
    [
        (add_table, add_table, 0.5, "user"),
        (add_table, add_table, 0.25, "time"),
        (add_table, add_table, 0.1, "time"),
        (add_table, add_log, 0.5, "user"),
        (add_table, add_log, 0.05, "user"),
        (add_log, add_table, 0.05, "user"),
        (add_log, add_log, 0.5, None),
        (add_log, add_log, 0.1, None),
    ],
)
def test_two_sites_and_two_servers_load_without_a_question(
    project, site, add_first, add_second, share, key
):
    first, second = split([each for each in site if each.is_page or not key], share, key)
    project.settings["sources"] = {}
    add_first(project, "first", first)
    add_second(project, "second", second)

    project.load(LATER)

    assert total(project) == sum(each.is_page for each in site)


@pytest.mark.parametrize("add", [add_table, add_log])
@pytest.mark.parametrize(("minutes", "seconds"), [(10, 0), (10, 17), (20, 0)])
def test_one_monitor_of_two_quiet_sites_is_no_evidence(project, add, minutes, seconds):
    people = [Request(at(number, "09:00"), 2, CHROME) for number in (1, 2, 3)]
    first = sorted(late(scheduled(MONITOR, 10), seconds) + people + late(people, 60))
    second = sorted(late(scheduled(MONITOR, minutes), seconds) + late(people, 7200))
    project.settings["sources"] = {}
    add_table(project, "first", first)
    add(project, "second", second)

    project.load(LATER)

    assert total(project) == len(first) + len(second)


@pytest.mark.parametrize("seconds", [0, 1, 5])
def test_two_servers_that_take_turns_are_told_apart_by_their_lines(project, seconds):
    project.settings["sources"] = {}
    for server in (0, 1):
        requests = late(scheduled(CHROME, 10), server * seconds)
        numbered = enumerate(requests, server * len(requests))
        add_log(project, f"web{server}", [each._replace(user=n) for n, each in numbered])

    project.load(LATER)

    assert total(project) == 2 * len(requests)


@pytest.mark.parametrize("seed", [1, 2])
def test_small_site_beside_a_large_one_that_has_nearly_every_agent_loads(project, seed):
    chance, weights = random.Random(seed), [n**-1.2 for n in range(1, 301)]

    def traffic(visits):
        found = []
        for build in chance.choices(range(300), weights, k=4 * visits):
            time = at(1, "00:00") + timedelta(seconds=chance.randrange(4 * 86_400))
            found += chance.randint(1, 7) * [Request(time, build, f"{FIREFOX} Build/{build}")]
        return sorted(found)

    project.settings["sources"] = {}
    add_table(project, "large", large := traffic(5000))
    add_log(project, "small", small := traffic(100))

    project.load(LATER)

    assert total(project) == len(large) + len(small)
