"""Masks in a warehouse. The tests of Citus run these too."""

import re
from hashlib import sha256

import pytest

from etl.errors import EtlError
from etl.subjects.usage import agents
from tests.harness import CHROME, FIREFOX, at, day
from tests.imports.helpers import as_csv, imported
from tests.logs.helpers import append, line
from tests.masks.helpers import masked, traces
from tests.usage.hosted_parser import hosted_parser

BADGE = r"badge=\w+"


def badge(agent):
    return re.sub(BADGE, "[masked]", agent)


def figures(project):
    queries = (
        "select source, day, views, state from report.days",
        "select day, browser_name, is_person, sum(views) from report.daily_usage group by 1, 2, 3",
        "select month, browser_name, sum(people) from report.monthly_people group by 1, 2",
        "select usage_date, sum(requests) from report.dailyuseragentuse group by 1",
    )
    return [sorted(project.warehouse.run(query)) for query in queries]


def test_address_reaches_no_table_from_a_table_a_log_or_an_import(project, app):
    project.settings["sources"]["www"] = {"paths": ["access.log"]}
    for user, name in enumerate(("anadiaz", "jsmith")):
        app.log(at(2), f"{CHROME} {name}@clinic.example", user=user)
        append(project.folder / "access.log", line(at(3), f"{FIREFOX} {name}@clinic.example"))
    project.load(at(4))
    assert imported(project, as_csv([(day(0), f"{CHROME} anadiaz@clinic.example", 3)])).code == 0
    app.log(at(2, "11:00"), f"{CHROME} late@clinic.example")
    project.load(at(4))

    assert project.counts() == {(day(2), f"{CHROME} user@masked.invalid"): 3}
    assert project.counts("www") == {(day(3), f"{FIREFOX} user@masked.invalid"): 2}
    assert project.warehouse.value("select sum(people) from report.monthly_people") == 2
    assert (traces(project, "anadiaz", "jsmith", "clinic"), project.alerts()) == ([], [])


def test_column_of_addresses_is_still_no_column_of_agents(project, app):
    for address in ("ana@x.org", "bob7@163.cn", "talbot@x.org"):
        app.log(at(1), address, 9)
    with pytest.raises(EtlError, match="holds e-mail addresses"):
        project.load()


def test_forget_merges_strings_changes_no_figure_and_later_loads_agree(project, app):
    project.settings["sources"]["www"] = {"paths": ["access.log"]}
    app.log_days(1, 4)
    for number in (2, 3, 4):
        for user, name in enumerate(("anadiaz", "jsmith", "erased")):
            app.log(at(number), f"{CHROME} badge={name}", 2, user=user)
            for path in ("/", "/a.css"):
                append(
                    project.folder / "access.log",
                    line(at(number, "09:00"), f"{FIREFOX} badge={name}", path),
                )
    project.load(at(4, "20:00"))
    app.run("delete from viewlog where useragent like '%%erased'")
    project.load(at(4, "20:00"))
    before, in_log = figures(project), project.counts("www")

    asked = project.etl("agents", "forget", BADGE)
    assert (asked.code, project.counts()) == (1, app.counts())
    assert re.search(r"\n +3 +18 +Mozilla.*badge=\w+ +Mozilla.*\[masked\]", asked.out)
    assert "to mask 6 stored strings and all later ones that match for good, add --yes" in asked.err

    done = project.etl("agents", "forget", BADGE, "--yes")
    assert "6 strings masked, as 2" in done.out, done.err
    assert figures(project) == before
    assert project.counts("www") == masked(in_log, badge)

    app.log(at(3, "07:00"), f"{CHROME} badge=jsmith", user=1)
    app.log(at(4, "21:00"), f"{CHROME} badge=newcomer")
    app.log_days(5, 6)
    project.load(at(6, "20:00"))
    assert project.counts() == masked(app.counts(), badge)
    assert [project.states()[number] for number in (2, 3, 4)] == ["complete"] * 3
    assert (project.etl("check", "--reconcile").code, project.alerts()) == (0, [])
    assert traces(project, "badge=", "anadiaz", "jsmith", "erased", "newcomer") == []


def test_forgotten_name_is_in_no_pattern_digest_class_answer_or_message(project, app):
    agent = "Anadiaz/2.0 CFNetwork/1490 Darwin/23.2.0"
    app.log_days(1, 2)
    app.log(at(1), agent)
    with hosted_parser() as hosted:
        hosted.knows[agent] = {"agent_type": "Browser", "agent_name": "Anadiaz"}
        remote = {"service": "useragentstring", "mode": "all", "calls_per_second": 1000}
        project.settings["remote"] = remote | {"base_url": hosted.url}
        project.load(at(3))
        failed = "insert into warehouse.runs (command, subject, started_at, succeeded, message)"
        project.warehouse.run(f"{failed} values ('reload', 'usage', now(), false, %s)", agent)
        digest = sha256(agent.encode()).hexdigest()
        held = {"useragents", "agent_classes", "remote_answers", "runs"}
        assert set(traces(project, "anadiaz", digest)) == held

        for _ in range(2):
            finished = project.etl("agents", "forget", "(?i)anadiaz", "--yes")
            assert finished.code == 0, finished.err
        app.log(at(3), agent.replace("Anadiaz", "ANADIAZ"))
        hosted.calls.clear()
        project.load(at(4))

    assert hosted.asked == [agent.replace("Anadiaz", "[masked]")]
    assert traces(project, "anadiaz", digest) == []
    assert project.warehouse.value("select count(*) from warehouse.masks") == 1
    assert project.counts().total() == app.counts().total()


def test_patterns_apply_in_turn_even_to_what_earlier_masks_left(project, app):
    app.log(at(1), f"{CHROME} till-7 ana@x.org")
    app.log(at(1), f"{CHROME} [masked] ana@x.org")
    project.load(at(1, "13:00"))
    for pattern in (r"till-\d", "mask"):
        assert project.etl("agents", "forget", pattern, "--yes").code == 0
    app.log(at(1, "14:00"), f"{CHROME} till-8 bob@x.org")
    project.load(at(2))
    assert list(project.counts().values()) == [3]


def test_mask_that_would_make_a_bot_of_a_person_is_refused(project, app):
    app.log(at(1), "Lynx/2.9 www.example.com")
    project.load()
    finished = project.etl("agents", "forget", "Lynx", "--yes")
    assert (finished.code, project.counts()) == (1, app.counts())
    assert "from a person's into a bot's" in finished.err


def test_string_that_the_source_has_scrubbed_goes_with_a_reload(project, app):
    app.log_days(1, 3)
    app.log(at(2), "Anadiaz/2.0 CFNetwork/1490 Darwin/23.2.0")
    project.load(at(3, "20:00"))
    app.run("update viewlog set useragent = %s where useragent like 'Ana%%'", CHROME)
    assert project.etl("reload", "--from", day(2), "--to", day(2), "--yes").code == 0
    assert (traces(project, "anadiaz"), project.etl("check").code) == ([], 0)


def test_every_table_that_refers_to_an_agent_is_merged_or_goes_with_it(project):
    tables = project.warehouse.run(
        "select table_name from information_schema.columns "
        "where table_schema = 'warehouse' and column_name = 'useragent_id'"
    )
    assert {table for (table,) in tables} == {*agents.COUNTING, *agents.DESCRIBING}


def test_recount_finds_addresses_with_no_dot_or_with_quotes_as_they_were_stored(project, app):
    stored, new = f"{CHROME} ana@till7", [f"{CHROME} bea@till7", 'Till/2 ("Bea Ruiz"@till7)']
    app.log_days(1, 3)
    app.log(at(2), stored)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("etl.agents.masking.Masker.without_addresses", lambda _, agent: agent)
        project.load(at(3, "20:00"))
    # As the upgrade lists it.
    project.warehouse.run(
        "insert into warehouse.unmasked_agents "
        "select digest from warehouse.useragents where ua_string ~ '@'"
    )
    for agent in (stored, *new):
        app.log(at(4), agent)
    app.log_days(4, 5)
    project.load(at(6))

    assert project.counts()[day(2), stored] == project.counts()[day(4), stored] == 1
    assert (project.etl("check", "--reconcile").code, traces(project, "bea@", "Ruiz")) == (0, [])
