"""The settings with which a server notices that a command has died."""

import pytest

from etl.db import sql
from etl.db.connections import end_if_abandoned, engine_for

CHECK = "show client_connection_check_interval"


@pytest.fixture
def connection(app):
    engine = engine_for(app.url, "the application")
    with engine.connect() as connection:
        yield connection
    engine.dispose()


def test_check_lasts_until_the_transaction_ends(connection):
    end_if_abandoned(connection)
    assert connection.exec_driver_sql(CHECK).scalar() == "500ms"
    connection.commit()
    assert connection.exec_driver_sql(CHECK).scalar() == "0"


def test_transaction_goes_on_where_the_server_refuses_the_check(connection, monkeypatch):
    # A negative interval gets the error that a server on Windows gives for any.
    refused = sql.text_of("db/end_if_abandoned").replace("500ms", "-1")
    sql.configure(connection, work_mem="7MB")
    monkeypatch.setattr(sql, "text_of", lambda _: refused)

    end_if_abandoned(connection)

    assert connection.exec_driver_sql(CHECK).scalar() == "0"
    assert connection.exec_driver_sql("show work_mem").scalar() == "7MB"
