"""What a release stored of its logs still tells their copies and their lost lines."""

from hashlib import sha256

from xxhash import xxh3_128

from tests.harness import at, day
from tests.logs.helpers import alerts, masked
from tests.upgrade.history import LAST_DAY

NOW = at(LAST_DAY + 2, "23:59")
REQUESTS = "select sum(requests) from report.dailyuseragentuse where source = 'www'"


def test_half_read_log_that_is_then_masked_is_refused_until_confirmed(project, team):
    team.days_after_the_upgrade()
    rotated = team.log.with_suffix(".log.1")
    rotated.write_bytes(masked(rotated.read_bytes()))

    assert "access.log.1 --source www --confirm copy" in project.etl("load", "--source", "www").err
    assert project.etl("load", rotated, "--source", "www", "--confirm", "copy").code == 0

    project.load(NOW)
    assert (project.warehouse.value(REQUESTS), alerts(project)) == (5 * 24 * 4, {})


def test_half_read_log_that_is_rotated_out_of_the_pattern_is_named(project, team):
    project.settings["sources"]["www"]["paths"] = ["access.log"]
    team.days_after_the_upgrade()

    project.load(NOW)

    assert "access.log.1 before" in alerts(project)["unmatched_files"]["message"]
    assert project.states("www")[LAST_DAY] == "partial"


def test_reload_turns_the_releases_requests_into_page_views(project, team):
    days = range(LAST_DAY - 2, LAST_DAY + 3)
    team.days_after_the_upgrade()

    done = project.etl("reload", "--source", "www", "--from", day(1), "--to", day(30), "--yes")

    assert done.code == 0, done.err
    assert project.counts("www") == team.log_counts(days, lambda path: path != "/site.css")
    assert project.warehouse.run("select distinct unit from report.days where source = 'www'") == [
        ("pages",)
    ]


def test_half_read_log_keeps_the_releases_hash_as_it_grows(project, team):
    team.days_after_the_upgrade()

    project.load(NOW)

    digests = {digest for (digest,) in project.warehouse.run("select digest from warehouse.files")}
    assert sha256(team.log.with_suffix(".log.1").read_bytes()).digest() in digests
    assert xxh3_128(team.log.read_bytes()).digest() in digests
    assert project.warehouse.value(REQUESTS) == 5 * 24 * 4
