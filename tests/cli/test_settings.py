"""Where settings come from."""

import subprocess
import sys

from etl.config import read_settings


def test_file_saved_on_windows(project, app):
    app.log_days(1, 2)
    text = f"""# Año nuevo
timezone = "europe/madrid"

[warehouse]
url = "{project.warehouse.url}"

[sources.app]
url = "{app.url.replace("postgresql:", "postgresql+psycopg2:")}"
"""
    project.settings = None
    (project.folder / "other.toml").write_text(text, encoding="utf-8-sig", newline="\r\n")

    assert project.etl("load", "--config", "other.toml").code == 0
    assert project.etl("--config", "other.toml", "report", "browsers").code == 0
    assert project.counts() == app.counts("Europe/Madrid")


def test_environment_alone_is_enough(project, app):
    app.log_days(1, 2)
    project.settings = None
    env = {"ETL_SOURCE_URL": app.url, "ETL_WAREHOUSE_URL": project.warehouse.url}

    finished = project.etl("load", "--quiet", env=env | {"ETL_TIMEZONE": "Asia/Tokyo"})

    assert (finished.code, finished.out, finished.err) == (0, "", "")
    assert project.counts() == app.counts("Asia/Tokyo")


def test_environment_wins_and_paths_start_at_the_file(tmp_path, monkeypatch):
    path = tmp_path / "etl.toml"
    path.write_text('timezone = "UTC"\nwarehouse.home = "data"\nsources.app.table = "t"')
    monkeypatch.setenv("ETL_CONFIG", str(path))
    monkeypatch.setenv("ETL_TIMEZONE", "Asia/Tokyo")
    monkeypatch.setenv("ETL_SOURCE_URL", "postgres://db/app")

    settings = read_settings()

    assert (settings.timezone, settings.warehouse.home) == ("Asia/Tokyo", tmp_path / "data")
    assert settings.sources["app"].table == "t"


def test_demo_takes_its_password_from_the_environment_but_no_database(tmp_path, monkeypatch):
    path = tmp_path / "etl.toml"
    path.write_text("demo = true")
    monkeypatch.setenv("ETL_SERVE_PASSWORD", "open sesame")
    monkeypatch.setenv("ETL_WAREHOUSE_URL", "postgres://db/usage")
    monkeypatch.setenv("ETL_SOURCE_URL", "postgres://db/app")

    settings = read_settings(path)

    assert settings.serve.password.get_secret_value() == "open sesame"
    assert (settings.warehouse.url, settings.sources) == (None, {})


def test_help_imports_no_database_or_web_code():
    script = "import sys, etl.cli; sys.argv = ['etl', '--help']\ntry: etl.cli.main()\n"
    script += "finally: print(*sys.modules, file=sys.stderr)"

    finished = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)

    assert "load" in finished.stdout
    heavy = {"sqlalchemy", "psycopg", "alembic", "fastapi", "uvicorn", "pydantic", "httpx"}
    assert heavy.isdisjoint(finished.stderr.split())


def test_any_text_may_name_an_environment_variable(tmp_path, monkeypatch):
    (tmp_path / "etl.toml").write_text("""
        warehouse.url = "${ETL_TEST_UNSET}"
        sources.app = { url = "postgresql://u:${WORD}@db/app", retention_days = "${DAYS}" }
        sources.www.paths = ["/${WORD}/*.log", "/$${WORD}/$WORD"]""")
    monkeypatch.setenv("ETL_WAREHOUSE_URL", "postgresql://u:${DAYS}@db/usage")
    monkeypatch.setenv("WORD", "s3")
    monkeypatch.setenv("DAYS", "90")

    settings = read_settings(tmp_path / "etl.toml")

    app, www = settings.sources.values()
    assert settings.warehouse.url.get_secret_value() == "postgresql://u:${DAYS}@db/usage"
    assert (app.url.get_secret_value(), app.retention_days) == ("postgresql://u:s3@db/app", 90)
    assert [str(path) for path in www.paths] == ["/s3/*.log", "/${WORD}/$WORD"]
