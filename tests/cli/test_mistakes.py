"""Each mistake gets one clear sentence with the remedy, and never shows a password."""

import pytest

SECRET = "s3cr3tword"


def refusal(project, *command, code=2, **options):
    finished = project.etl(*(command or ["load"]), **options)
    assert finished.code == code
    assert finished.err.count("\n") == 1
    assert SECRET not in finished.out + finished.err
    return finished.err


@pytest.mark.parametrize(
    ("setting", "words"),
    [
        ({"table": "viewlogs"}, 'no table or view "viewlogs"; did you mean table = "viewlog"?'),
        ({"table": "x; drop table viewlog"}, "no table or view"),
        ({"table": ""}, "sources.app.table in"),
        ({"time_column": "seen"}, 'no column "seen"; set time_column to one of view_id, user_id'),
        ({"time_column": "view_id"}, "is integer, not a time"),
        ({"timezone": "Madrid"}, 'such as "Europe/Madrid"'),
        ({"timezone": "CET"}, "ambiguous about summer time"),
        ({"tabel": "viewlog"}, 'no setting "tabel"; did you mean "table"?'),
        ({"retention_days": 0}, "sources.app.retention_days in"),
        ({"url": f"mysql://u:{SECRET}@db/app"}, "is not a PostgreSQL URL"),
        ({"url": f"postgresql://u:a@{SECRET}@db/app"}, "write @ as %40"),
        ({"url": f"postgresql://u:{SECRET}/x@db/app"}, "/ as %2F"),
        ({"url": f"postgresql://127.0.0.1:{SECRET}/app"}, "URL of source app is malformed"),
        ({"url": f"postgresql://u:{SECRET}%zz@db/app"}, "URL of source app is malformed"),
    ],
)
def test_wrong_source_setting(project, setting, words):
    project.source.update(setting)

    assert words in refusal(project)


def test_wrong_database_or_role(project, app):
    project.source["url"] = project.server.url_of("nowhere", f"postgres:{SECRET}")
    assert "Cannot connect to source app" in refusal(project, code=1)

    project.settings["warehouse"]["url"] = project.server.url_of(app.name, f"nobody:{SECRET}")
    assert "check the user and password in its URL" in refusal(project, code=1)


def test_no_right_to_read(project, app):
    app.log_days(1, 1)
    _, project.source["url"] = project.new_role(app)

    assert "grant its role select" in refusal(project, code=1)


def test_wrong_variable_is_named(project):
    assert refusal(project, env={"ETL_TIMEZONE": "Mars"}).startswith('ETL_TIMEZONE: "Mars" is not')


def test_load_with_no_source_says_where_it_looked(project):
    project.settings = None

    words = refusal(project, env={"ETL_HOME": str(project.folder / "home")})

    assert str(project.folder / "etl.toml") in words
    assert "ETL_SOURCE_URL" in words
    assert list(project.folder.iterdir()) == []


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (f"[warehouse]\nurl = postgresql://u:{SECRET}@db/x".encode(), "(at line 2, column 7)"),
        ("timezone = “UTC”".encode(), "straight quotes"),
        ('timezone = "UTC"'.encode("utf-16"), "save it with the encoding UTF-8"),
        ('\ntimezone =\N{NO-BREAK SPACE}"UTC"'.encode(), "is a no-break space (U+00A0)"),
        (b'```toml\ntimezone = "UTC"\n```', "Markdown's fence"),
        (b'timezone = "${ETL_TEST_UNSET}"', "variable ETL_TEST_UNSET is not set"),
        (b"#" * 1_000_001, "the limit is 1 MB"),
        (b'warehouse = "x"', "must be a [table]"),
    ],
    ids=["unquoted", "curly", "utf-16", "no-break space", "fence", "unset", "huge", "not a table"],
)
def test_unreadable_settings(project, content, words):
    project.settings = None
    (project.folder / "etl.toml").write_bytes(content)

    assert words in refusal(project)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--from", "01/02/2026"], 'from: "01/02/2026" is not a date'),
        (["--to", "2026-02-30"], 'to: "2026-02-30" is not a date'),
        (["--from", "2026-02-02", "--to", "2026-02-01"], "is after to"),
        (["--by", "year"], "by: must be 'day', 'week' or 'month'"),
    ],
)
def test_wrong_report_option(project, options, words):
    assert words in refusal(project, "report", "browsers", *options)


@pytest.mark.parametrize("command", ["load", "serve", "status", "report online", "db url"])
def test_set_up_that_only_watches_is_not_told_to_load(project, command):
    project.settings = {"warehouse": {"home": "home"}, "online": {"paths": ["production.log"]}}

    advice = project.etl(*command.split()).err

    assert "`etl watch`" in advice
    assert "etl load" not in advice


def test_with_no_settings_a_report_says_how_to_begin(project, monkeypatch):
    project.settings = None
    monkeypatch.setattr("etl.db.embedded.default_home", lambda: project.folder / "home")

    assert "`etl demo`" in refusal(project, "report", "browsers", code=1)
