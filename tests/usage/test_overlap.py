"""No view counts under two sources, and sources that really differ load without a question."""

import random
import re
import shlex
from collections import Counter
from datetime import timedelta

import pytest

from etl.errors import EtlError, UsageError
from tests.harness import CHROME, FIREFOX, GOOGLEBOT, at, day
from tests.logs.helpers import line, masked

COPY = "copy viewlog (user_id, viewtime, useragent) from stdin"
ARCHIVE = """with moved as (delete from viewlog where viewtime < %s returning *)
    insert into viewlog_archive select * from moved"""


def visits(first, last, seed=1, users=150):
    """(user, time, agent) at whole seconds. Half the users have an agent that few others have."""
    chance, rows = random.Random(seed), []
    for number in range(first, last + 1):
        for user in range(users):
            rare = CHROME.replace("141.0.0.0", f"{chance.randrange(90, 141)}.0.{user % 9}.0")
            for _ in range(chance.randint(1, 3)):
                when = at(number, "00:00") + timedelta(seconds=chance.randrange(86_400))
                rows.append((user, when, rare if user % 2 else CHROME))
    return sorted(rows, key=lambda row: row[1])


def steady(first, last, offset=0, agent=CHROME):
    """One agent's view every ten minutes."""
    start, count = at(first, "00:00"), 144 * (last - first + 1)
    return [(n % 10, start + timedelta(seconds=600 * n + offset), agent) for n in range(count)]


def insert(app, rows):
    with app.connect() as connection, connection.cursor().copy(COPY) as copy:
        for row in rows:
            copy.write_row(row)
    app.logged += [row[1:] for row in rows]


def total(project):
    return project.warehouse.value("select sum(views) from report.days")


def add_source(project, name, **settings):
    project.settings["sources"][name] = {"url": project.app.url, **settings}


def add_app(project, name, rows):
    other = project.new_app()
    insert(other, rows)
    add_source(project, name, url=other.url)
    return other


@pytest.mark.parametrize("traffic", [visits, steady])
@pytest.mark.parametrize("first_move", [None, at(2, "00:00"), at(2, "09:00")])
def test_rows_moved_to_an_archive_are_refused_at_the_load_that_meets_them(
    project, app, traffic, first_move
):
    rows = traffic(1, 6)
    insert(app, rows)
    app.run("create table viewlog_archive (like viewlog)")
    app.run(ARCHIVE, first_move)
    add_source(project, "archive", table="viewlog_archive")
    project.load(at(7, "03:00"))
    assert total(project) == len(rows)

    app.run(ARCHIVE, at(2, "15:00"))
    with pytest.raises(EtlError, match=r"archive seems to hold views .* one view over both"):
        project.load(at(8, "03:00"))

    assert total(project) == len(rows)


@pytest.mark.parametrize("order", [1, -1], ids=["archive last", "archive first"])
@pytest.mark.parametrize("is_new", [True, False])
@pytest.mark.parametrize(
    ("last", "moved"),
    [(1, "view_id <= 50"), (6, "view_id <= 6"), (6, "user_id < 4"), (6, "view_id = 300")],
)
def test_any_rows_moved_to_an_archive_are_refused(project, app, last, moved, is_new, order):
    insert(app, rows := steady(1, last))
    app.run("create table viewlog_archive (like viewlog)")
    if not is_new:
        add_source(project, "archive", table="viewlog_archive")
    project.load(at(last + 1, "00:00"))
    app.run(f"insert into viewlog_archive select * from viewlog where {moved}")
    app.run(f"delete from viewlog where {moved}")
    add_source(project, "archive", table="viewlog_archive")
    project.settings["sources"] = dict([*project.settings["sources"].items()][::order])

    with pytest.raises(EtlError, match="archive seems to hold views"):
        project.load(at(last + 1, "03:00"))

    assert total(project) == len(rows)


@pytest.mark.parametrize("gone", ["user_id = 4", "view_id <= 200"], ids=["erasure", "purge"])
def test_quiet_table_beside_one_that_has_lost_rows_is_no_archive(project, app, gone):
    insert(app, rows := steady(1, 6))
    project.load(at(7, "03:00"))
    app.run(f"delete from viewlog where {gone}")
    app.run("create table admin (like viewlog including defaults)")
    visit = "insert into admin (viewtime, useragent) select %s, %s from generate_series(1, %s)"
    for number in (1, 2, 3):
        app.run(visit, at(number, "09:05"), FIREFOX, 5)
    add_source(project, "admin", table="admin")
    project.load(at(7, "04:00"))
    app.run(visit, at(2, "08:05"), FIREFOX, 1)

    project.load(at(8, "04:00"))

    assert total(project) == len(rows) + 16


def remedies(project, now):
    with pytest.raises(EtlError, match="would count them twice") as refused:
        project.load(now)
    return str(refused.value).split("twice; ")[1].split(". If the two")[0].split("; or ")


def follow(project, remedy, now):
    """Do each step that the remedy names, in its order, and load."""
    sources = project.settings["sources"]
    steps = r"have (\w+) read one view|take (\w+) out|(\w+_day) = (\S+) for (\w+)|`etl (.*?)`|load"
    for viewer, removed, limit, value, limited, command in re.findall(steps, remedy):
        if viewer:
            sources[viewer]["table"] = "everything"
        elif removed:
            del sources[removed]
        elif limit:
            sources[limited][limit] = value
        elif command:
            yes = ["--yes"] if re.match("reload|source delete", command) else []
            finished = project.etl(*shlex.split(command), *yes)
            assert finished.code == 0, finished.err
        else:
            project.load(now)
    project.load(now)


def archive_twice(project, app, *, is_loaded):
    """Six days, of which the archive holds the first two and a half, and has just gained some."""
    insert(app, visits(1, 6))
    app.run("create table viewlog_archive (like viewlog)")
    app.run("create view everything as table viewlog union all table viewlog_archive")
    app.run(ARCHIVE, at(3, "09:00"))
    if is_loaded:
        add_source(project, "archive", table="viewlog_archive")
    project.load(at(7, "03:00"))
    app.run(ARCHIVE, at(4, "15:00"))
    add_source(project, "archive", table="viewlog_archive")


@pytest.mark.parametrize("start", ["new archive", "loaded archive", "view already in place"])
def test_one_view_over_a_table_and_its_archive_counts_every_view_once(project, app, start):
    archive_twice(project, app, is_loaded=start != "new archive")
    if start == "view already in place":
        del project.settings["sources"]["archive"]
        project.source["table"] = "everything"

    follow(project, remedies(project, at(8))[0], at(8))

    assert (project.counts(), total(project)) == (app.counts(), len(app.logged))
    assert [project.states()[number] for number in (2, 3, 4, 5)] == ["complete"] * 4


@pytest.mark.parametrize("has_view", [False, True])
def test_no_remedy_deletes_counts_that_an_archive_has_purged(project, app, has_view):
    archive_twice(project, app, is_loaded=True)
    app.run("delete from viewlog_archive where viewtime < %s", at(2, "00:00"))
    if has_view:
        del project.settings["sources"]["archive"]
        project.source["table"] = "everything"

    undo, retire = remedies(project, at(8))
    assert undo.endswith("undo that")
    project.source["table"] = "viewlog"
    follow(project, undo if has_view else retire, at(8))

    assert total(project) == len(app.logged)


def test_no_remedy_deletes_days_that_the_other_sources_limits_leave_out(project, app):
    project.source["first_day"] = str(day(3))
    archive_twice(project, app, is_loaded=True)

    assert "delete" not in " ".join(remedies(project, at(8)))


@pytest.mark.parametrize(("number", "views"), [(0, 4 * 144 + 1), (1, 4 * 144), (2, 2 * 144)])
def test_each_remedy_for_a_new_log_works(project, app, number, views):
    insert(app, steady(3, 4))
    project.load(at(7))
    write_log(project, steady(1, 6))
    project.settings["sources"]["www"] = {"paths": "access.log"}

    follow(project, remedies(project, at(7))[number], at(7))

    assert total(project) == views


@pytest.mark.parametrize("traffic", [visits, steady])
@pytest.mark.parametrize("names", [("viewlog", "some"), ("some", "viewlog")])
def test_filtered_view_and_its_table_are_refused_in_either_order(project, app, traffic, names):
    insert(app, traffic(1, 2))
    app.run("create view some_of_it as select * from viewlog where user_id % 10 < 4")
    first, second = (name.replace("some", "some_of_it") for name in names)
    project.source["table"] = first
    project.load(at(3))
    counted = total(project)
    add_source(project, "more", table=second)

    with pytest.raises(EtlError, match="etl source confirm more"):
        project.load(at(3))

    assert total(project) == counted


def write_log(project, rows, name="access.log"):
    """Each view with a style sheet, and a crawler that the application never sees."""
    lines = [line(when, agent, path) for _, when, agent in rows for path in ("/", "/site.css")]
    (project.folder / name).write_bytes(b"".join([line(rows[0][1], GOOGLEBOT), *lines]))


@pytest.mark.parametrize("traffic", [visits, steady])
@pytest.mark.parametrize("second", ["app", "www"])
def test_table_and_the_same_sites_logs_are_refused_in_either_order(project, app, traffic, second):
    rows = traffic(1, 4)
    insert(app, rows)
    write_log(project, rows)
    both = {"app": project.source, "www": {"paths": "access.log"}}
    project.settings["sources"] = {name: both[name] for name in both if name != second}
    project.load(at(5))
    counted = total(project)
    project.settings["sources"] = both

    with pytest.raises(EtlError, match=rf"Source {second} seems .* first_day = 2025-03-05"):
        project.load(at(5))

    assert total(project) == counted


def test_quiet_sites_table_and_logs_are_refused(project, app):
    rows = steady(1, 1, offset=17)[::6]
    insert(app, rows)
    project.load(at(2))
    write_log(project, rows)
    project.settings["sources"]["www"] = {"paths": "access.log"}

    with pytest.raises(EtlError, match="Source www seems to hold views"):
        project.load(at(2))

    assert total(project) == 24


def test_logs_take_over_from_a_table_on_their_first_day(project, app):
    rows = steady(1, 6)
    insert(app, rows)
    write_log(project, rows)
    project.source["last_day"] = str(day(3))
    project.settings["sources"]["www"] = {"paths": "access.log", "first_day": str(day(4))}

    outcome = project.load(at(7, "00:01"))["www"]

    assert project.counts() + project.counts("www") == app.counts()
    assert project.states("www") == {4: "complete", 5: "complete", 6: "open"}
    assert "865 requests outside first_day" in outcome.summary
    assert project.alerts() == []

    project.settings["sources"]["www"]["first_day"] = str(day(2))
    project.load(at(7, "00:01"))
    assert [project.states("www")[number] for number in (2, 3)] == ["missing", "missing"]


def test_files_named_on_the_command_line_can_be_confirmed(project, app):
    insert(app, steady(1, 2))
    write_log(project, steady(1, 2))
    project.load(at(3))

    assert "etl source confirm logs" in project.etl("load", "access.log").err
    assert project.etl("source", "confirm", "lgos").code == 2
    assert project.etl("source", "confirm", "logs").code == 0
    assert project.etl("load", "access.log").code == 0
    assert total(project) == 2 * 288 + 1


def test_a_few_equal_views_are_no_evidence_against_a_log(project, app):
    app.log(at(1, "09:00"))
    project.load(at(2))
    project.settings["sources"] = {}

    for name, clock in (("a", "10:00"), ("b", "11:00")):
        (project.folder / name).write_bytes(line(at(1, clock)))
        assert project.etl("load", name, "--source", name).code == 0

    assert total(project) == 3


def test_another_sites_logs_load_beside_a_table_without_a_question(project, app):
    insert(app, visits(1, 3))
    write_log(project, theirs := visits(1, 3, seed=2, users=400))
    project.settings["sources"]["www"] = {"paths": "access.log"}

    project.load(at(4))

    assert total(project) == len(app.logged) + len(theirs) + 1


def test_filtered_copy_on_another_server_is_told_by_its_rare_agents(project, app):
    rows = visits(1, 2)
    insert(app, rows)
    add_app(project, "copy", rows[::2][:-1])

    with pytest.raises(EtlError, match="would count them twice"):
        project.load(at(3))


def test_confirmed_pair_is_not_asked_about_again_but_a_third_source_is(project, app):
    insert(app, visits(1, 2))
    twin = add_app(project, "twin", visits(1, 2))
    assert project.etl("source", "confirm", "twin").code == 0
    project.load(at(3))
    for each in (app, twin):
        insert(each, visits(3, 3))
    project.load(at(4))
    assert project.counts("twin") == twin.counts()

    add_app(project, "third", visits(3, 3))
    with pytest.raises(EtlError, match="Source third"):
        project.load(at(4))


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (visits(1, 3), visits(1, 3, seed=2)),
        (visits(1, 3, users=1500), visits(1, 3, seed=2, users=40)),
        (visits(1, 3)[::2], visits(1, 3)[1::2]),
        (steady(1, 3), steady(1, 3, offset=5)),
        (steady(1, 3, agent=GOOGLEBOT), steady(1, 3, agent=GOOGLEBOT)[1::2]),
        (steady(1, 3)[143::144], steady(1, 3, agent=FIREFOX)[143::144]),
    ],
    ids=["alike", "large and small", "round robin", "same rate", "half the rate", "same times"],
)
def test_different_sources_load_without_a_question(project, app, ours, theirs):
    insert(app, ours)
    other = add_app(project, "other", theirs)

    project.load(at(2))
    project.load(at(4))

    assert (project.counts(), project.counts("other")) == (app.counts(), other.counts())


def test_views_of_different_customers_in_one_table_load_without_a_question(project, app):
    rows = steady(1, 3)
    insert(app, rows)
    app.run("create view small as select * from viewlog where user_id = 3")
    app.run("create view large as select * from viewlog where user_id <> 3")
    project.source["table"] = "large"
    add_source(project, "small", table="small")

    project.load(at(2))
    project.load(at(4))

    assert total(project) == len(rows)


def between(counts, first, last):
    return Counter({key: n for key, n in counts.items() if day(first) <= key[0] <= day(last)})


@pytest.mark.parametrize("is_first_load", [True, False])
def test_source_counts_only_from_its_first_day_to_its_last(project, app, is_first_load):
    project.source.update({"first_day": str(day(3)), "last_day": str(day(8))})
    app.log_days(1, 20)
    if not is_first_load:
        project.load(at(4))

    project.load(at(40))

    assert project.counts() == between(app.counts(), 3, 8)
    assert project.states() == dict.fromkeys(range(3, 9), "complete")
    assert project.alerts() == []
    assert project.load(at(40))["app"].summary == "nothing new"


def test_wider_days_are_counted_and_narrower_ones_wait_for_a_reload(project, app):
    app.log_days(1, 9)
    project.source.update({"first_day": str(day(4)), "last_day": str(day(5))})
    project.load(at(10))
    project.source.update({"first_day": str(day(2)), "last_day": str(day(7))})
    project.load(at(10))
    assert project.states() == dict.fromkeys(range(2, 8), "complete")

    project.source["first_day"] = str(day(4))
    project.load(at(10))
    [alert] = project.alerts()
    assert (alert["first_day"], alert["last_day"]) == (day(2), day(3))
    assert project.counts() == between(app.counts(), 2, 7)

    assert project.etl("reload", "--from", day(2), "--to", day(3), "--yes").code == 0
    project.load(at(10))
    assert project.counts() == between(app.counts(), 4, 7)
    assert (list(project.states()), project.alerts()) == ([4, 5, 6, 7], [])


@pytest.mark.parametrize(
    ("settings", "problem"),
    [
        ({"first_day": "03/04/2025"}, "is not a day"),
        ({"last_day": 2025}, "is not a day"),
        ({"first_day": "2025-03-02", "last_day": "2025-03-01"}, "is after last_day"),
    ],
)
def test_wrong_days_are_named(project, settings, problem):
    project.source.update(settings)

    with pytest.raises(UsageError, match=problem):
        project.read_settings()


def page_loads(rows, assets=3):
    paths = [f"/{number}.css" for number in range(assets)]
    return [line(when, agent, path) for user, when, agent in rows for path in (f"/{user}", *paths)]


def load_two_logs(project, first, second):
    for name, lines in (("a", first), ("b", second)):
        (project.folder / f"{name}.log").write_bytes(b"".join(lines))
    project.settings["sources"] = {name: {"paths": f"{name}.log"} for name in "ab"}
    project.load(at(3))


@pytest.mark.parametrize(
    ("share", "users", "checks"), [(0.5, 150, 0), (0.9, 150, 0), (0.5, 2, 300)]
)
def test_servers_behind_one_balancer_load_as_two_sources(project, share, users, checks):
    chance, servers = random.Random(1), ([], [])
    for each in page_loads(rows := visits(1, 2, users=users), assets=8):
        servers[chance.random() > share].append(each)
    for lines in servers:
        lines += [line(when, "ELB-HealthChecker/2.0") for _, when, _ in steady(1, 3)[:checks]]
        lines.sort(key=lambda each: each.split()[3])

    load_two_logs(project, *servers)

    assert total(project) == len(rows) + 2 * checks


@pytest.mark.parametrize("copy", ["masked", "part", "behind a cache"])
def test_two_logs_of_the_same_requests_are_refused(project, copy):
    rows = visits(1, 2)
    later = [(user, when + timedelta(seconds=1), agent) for user, when, agent in rows]
    copies = {"masked": page_loads(rows), "part": page_loads(rows[::3])}
    second = copies.get(copy) or page_loads(later, assets=0)

    with pytest.raises(EtlError, match="Source b seems to hold views"):
        load_two_logs(project, page_loads(rows), [masked(each) for each in second])

    assert total(project) == len(rows)
