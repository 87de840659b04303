"""`etl serve` behind a password, as a role that only reads, with none of the loader's settings."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from datetime import date

import httpx
import pytest

from etl.db.warehouse import open_for_reading
from etl.operations.catalog import REPORTS
from etl.reporting import ranges
from etl.web.app import create_app
from etl.web.page import Page
from tests.harness import Project

PASSWORD = "correct:horse ñ"


@pytest.fixture(scope="module")
def site(server, tmp_path_factory):
    with Project(server, tmp_path_factory.mktemp("access")) as project:
        project.app.log_days(1, 3)
        project.load()
        role, url = project.new_role(project.warehouse)
        assert project.etl("db", "grant", role).code == 0
        (project.folder / "reader.toml").write_text(f'warehouse.url = "{url}"')
        env = {
            "ETL_CONFIG": "reader.toml",
            "ETL_SERVE_PASSWORD": PASSWORD,
            "ETL_SERVE_ALLOWED_HOSTS": "Usage.example.com:443, *.example.org",
        }
        with project.serving(env=env) as project.url:
            yield project


@pytest.fixture(scope="module")
def client(site):
    with httpx.Client(
        base_url=site.url, auth=("", PASSWORD), trust_env=False, timeout=60
    ) as client:
        yield client


def get_in_process(app, path, **options):
    client = httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url="http://localhost")
    return asyncio.run(client.get(path, **options))


@pytest.mark.parametrize("name", REPORTS)
def test_reader_role_is_enough_for_every_report(client, name):
    fields = REPORTS[name].options.model_fields.values()

    reply = client.get(f"api/{name}", params={"browser": "IE"} if "dropping" in name else {})

    assert reply.status_code == (400 if any(field.is_required() for field in fields) else 200)


def test_status_is_for_the_page(client):
    (row,) = client.get("api/status").json()

    wanted = {"subject": "usage", "source": "app", "failed": False, "overdue": False}
    assert row.items() >= (wanted | {"problem": None}).items()
    assert row["last_success"]


@pytest.mark.parametrize("path", ["", "usagedata", "api/status", "vendor/d3.min.js", "health/x"])
def test_everything_but_health_needs_the_password(client, path):
    replies = [client.get(path, auth=auth) for auth in (None, ("", "correct"), (PASSWORD, ""))]
    replies += [
        client.get(path, auth=None, headers={"Authorization": garbled})
        for garbled in (b"Basic", b"Basic \xff", b"Basic abc", b"Bearer x")
    ]

    assert {reply.status_code for reply in replies} == {401}
    assert replies[0].headers["WWW-Authenticate"].startswith("Basic")


@pytest.mark.parametrize(
    ("host", "code"),
    [
        ("LOCALHOST:9", 200),
        ("[::1]:8000", 200),
        ("usage.example.com", 200),
        ("a.example.org.", 200),
        ("example.com", 400),
        ("localhost.example.net", 400),
        ("127.0.0.1.example.net", 400),
        ("[", 400),
        ("", 400),
    ],
)
def test_host_header_is_checked(client, host, code):
    assert client.get("usagedata", headers={"Host": host}).status_code == code


def test_every_reply_is_hardened(client):
    paths = ("usagedata", "usagedata?bots=x", "nothing", "vendor/d3.min.js", "health")
    for reply in (*map(client.get, paths), client.get("", auth=None)):
        policy = reply.headers["Content-Security-Policy"]
        assert (policy.startswith("default-src 'none'"), "unsafe" in policy) == (True, False)
        assert reply.headers["X-Content-Type-Options"] == "nosniff"
        assert reply.headers["Cache-Control"] == "private, no-cache"


def test_health_follows_the_warehouse_and_tells_nothing_more(site, client):
    def health():
        reply = client.get("health", auth=None, headers={"Host": "report:8000"})
        return reply.status_code, reply.json()

    name = site.warehouse.name
    site.server.run(f"alter database {name} allow_connections false")
    site.server.run(
        "select pg_terminate_backend(pid, 5000) from pg_stat_activity "
        "where datname = %s and usename like 'role%%'",
        name,
    )
    down, report = health(), client.get("usagedata")
    site.server.run(f"alter database {name} allow_connections true")

    assert down == (503, {"status": "unavailable"})
    assert (report.status_code, name in report.text) == (503, False)
    assert health() == (200, {"status": "ok"})


def test_fifty_readers_at_once_get_the_same_answer(client):
    expected = client.get("api/browsers").text
    with ThreadPoolExecutor(50) as pool:
        replies = list(pool.map(client.get, ["api/browsers"] * 100))

    assert {(reply.status_code, reply.text) for reply in replies} == {(200, expected)}


def test_reply_is_revalidated_until_its_answer_changes(site, client):
    held = {"If-None-Match": client.get("usagedata").headers["ETag"]}
    again = client.get("usagedata", headers=held)
    assert (again.status_code, again.content) == (304, b"")

    site.load()

    assert client.get("usagedata", headers=held).status_code == 304
    assert client.get("usagedata?systemtype=os", headers=held).status_code == 200


def test_reply_is_not_reused_once_midnight_moves_the_default_range(site, monkeypatch):
    with open_for_reading(site.read_settings()) as warehouse:
        app = create_app(warehouse)
        monkeypatch.setattr(ranges, "today", lambda _: date(2025, 3, 3))
        before = get_in_process(app, "usagedata")
        monkeypatch.setattr(ranges, "today", lambda _: date(2025, 3, 4))
        after = get_in_process(app, "usagedata", headers={"If-None-Match": before.headers["ETag"]})

    assert (before.json()[0]["count"], after.json()[0]["count"]) == (6, 9)


def test_static_file_is_gzipped_and_revalidated(client):
    first = client.get("vendor/d3.min.js")
    again = client.get("vendor/d3.min.js", headers={"If-None-Match": first.headers["ETag"]})

    assert (first.headers["Content-Encoding"], again.status_code) == ("gzip", 304)


def test_folder_redirects_relatively(tmp_path):
    (tmp_path / "map").mkdir()
    (tmp_path / "map" / "index.html").touch()
    page = Page(tmp_path)

    assert get_in_process(page, "map?a=1").headers["Location"] == "./map/?a=1"


@pytest.mark.parametrize(
    ("arguments", "env", "is_refused"),
    [
        (["--host", "0.0.0.0"], {}, True),
        (["--host", "::"], {"ETL_SERVE_PASSWORD": ""}, True),
        (["--host", "0.0.0.0"], {"ETL_SERVE_PASSWORD": PASSWORD}, False),
        (["--host", "0.0.0.0", "--proxy-authenticates"], {}, False),
        (["--host", "::1"], {}, False),
    ],
)
def test_serving_beyond_loopback_needs_protection(site, arguments, env, is_refused):
    # With no warehouse, a server that is let through stops before it listens.
    done = site.etl("serve", *arguments, env=env | {"ETL_WAREHOUSE_URL": site.server.url_of("no")})

    assert ("ETL_SERVE_PASSWORD" in done.err, done.code) == (is_refused, 2 if is_refused else 1)
    assert PASSWORD not in done.err
