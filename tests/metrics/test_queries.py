"""The query is the user's own SQL."""

from decimal import Decimal

import pytest

from etl.errors import UsageError
from etl.subjects.metrics import reader
from tests.harness import at, day
from tests.metrics.shop import SALES

AWKWARD = r"""-- Revenue; 100% of it
with paid as (select *, ':name %s %(x)s' as note from payments where id % 1 = 0)
select paid_at as "Occurred_At", amount AS "Value", note as "Some; ""Note",
    $a$;--$a$ || E'\';' as "%"
from paid where app like '%-%' /* ; */ ; -- the end
;
"""


def figures(project, columns):
    return project.warehouse.run(f"select {columns} from report.daily_metrics order by metric, day")


def test_a_query_file_may_hold_whatever_psql_would_take(shop, project):
    shop.pay(at(1), "1.10")
    pasted = AWKWARD.replace("paid_at as ", "paid_at\N{NO-BREAK SPACE}as ")
    (project.folder / "sales.sql").write_text(pasted, encoding="utf-8-sig", newline="\r\n")
    project.settings["metrics"]["sales"] = {"source": "app", "query_file": "sales.sql"}
    shop.load(1)
    breakdown = {'Some; "Note': ":name %s %(x)s", "%": ";--';"}
    assert figures(project, "subject, breakdown, total::text") == [(None, breakdown, "1.10")]


def test_values_of_every_numeric_type_are_exact(shop, project):
    shop.trade(1, 1)
    totals = {
        "9223372036854775807": "27670116110564327421",
        "0.1::float8": "0.3",
        "12345.67::real": "37037.01",
        "1234.56::numeric::money": "3703.68",
        "12345678901234567890.123456789": "37037036703703703670.370370367",
        "case id when 1 then 'NaN' when 2 then 'Infinity' else 5::float8 end": "5",
    }
    project.settings["metrics"] = {
        f"m{number}": {
            "source": "app",
            "query": f"select paid_at as occurred_at, {value} as value from payments",
        }
        for number, value in enumerate(totals)
    }
    outcomes = project.load(at(2))
    assert figures(project, "events, total::text") == [(3, total) for total in totals.values()]
    assert "2 rows with NaN or infinity" in outcomes["m5"].warnings[0]


def test_subjects_keep_their_case_even_in_a_column_that_ignores_it(shop):
    shop.run("create extension citext; alter table payments alter app type citext")
    for app in ("Chess-Pro", "chess-pro", "", None, "a\t\\N\n" * 2000):
        shop.pay(at(1), app=app)
    shop.load(1)
    assert shop.stored() == shop.counted()
    assert len(shop.stored()) == 5


def test_days_are_cut_in_the_warehouses_zone_whatever_the_type_of_time(shop, project):
    shop.pay(at(1, "15:30"))
    shop.pay(at(9))
    shop.pay(None)
    project.settings["timezone"] = "Asia/Tokyo"
    project.settings["sources"]["naive"] = project.source | {"timezone": "UTC"}
    times = {
        "a": ("app", "paid_at"),
        "b": ("app", "paid_at::date"),
        "c": ("naive", "paid_at at time zone 'UTC'"),
    }
    project.settings["metrics"] = {
        name: {"source": source, "query": f"select {time} as occurred_at from payments"}
        for name, (source, time) in times.items()
    }
    future, undated = project.load(at(3))["a"].warnings
    assert future.startswith("1 row dated in the future")
    assert undated.startswith("1 row with no usable time")
    assert figures(project, "day, events, total") == [(day(2), 1, None)] * 3
    project.settings["metrics"]["c"]["source"] = "app"
    with pytest.raises(UsageError, match="times without a zone"):
        project.load(at(3))


def test_each_broken_metric_fails_alone_and_says_why_and_none_can_write(shop, project):
    shop.trade(1, 2)
    shop.run(
        "create function wipe() returns int language sql as 'delete from payments returning 1'"
    )
    time = "select paid_at as occurred_at"
    broken = {
        f"{time}, amont as value from payments": 'column "amont" does not exist',
        f"{time}, 1 / (id - 3) as value from payments": "division by zero",
        f"{time}, wipe() as value from payments": "read-only transaction",
        f"{SALES}; delete from payments": "after the semicolon on line 1",
        "delete from payments": "syntax error",
        f"{SALES} where id = $1": "parameter $1",
        f"{SALES} /* and": "never closed",
        "select paid_at from payments": "no column occurred_at, only paid_at",
        "select id as occurred_at from payments": "is integer, not a time",
        f"{time}, app as value from payments": "is text, not a number",
        f"{time}, id + 1 from payments": "has no name",
        f'{time}, app, app as "App" from payments': "2 columns called app",
        " -- nothing\n;": "is empty",
    }
    metrics = [({"source": "app", "query": query}, cause) for query, cause in broken.items()]
    metrics += [
        ({"source": "ap", "query": SALES}, '"ap" is no database'),
        ({"source": "app", "query_file": "gone.sql"}, "Cannot read its query"),
        ({"source": "app", "query": SALES, "additive": ["land"]}, "no breakdown"),
    ]
    named = {f"m{number}": metric for number, (metric, _) in enumerate(metrics)}
    project.settings["metrics"] = named | {"sales": shop.metric}
    finished = project.etl("load", "--source", "app")
    lines = [*finished.err.splitlines(), project.etl("load", "--source", "ap").err]
    for name, (_, cause) in zip(named, metrics, strict=True):
        assert cause in next(line for line in lines if line.startswith(f"Metric {name}: "))
    assert finished.code == 2
    assert shop.totals() == {1: Decimal(7), 2: Decimal(7)}
    assert shop.app.value("select count(*) from payments") == 6


@pytest.mark.parametrize("limit", ["MOST_ROWS", "MOST_ROWS_A_DAY"])
def test_a_breakdown_by_id_is_refused_past_the_limit(shop, monkeypatch, limit):
    shop.trade(1, 1)
    shop.metric["query"] = SALES.replace("currency", "id")
    monkeypatch.setattr(reader, limit, 2)
    with pytest.raises(UsageError, match="subject, id make more than"):
        shop.load(1)
    monkeypatch.setattr(reader, limit, 3)
    assert shop.load(1).added == 3


def test_settings_cannot_add_currencies_or_leave_the_query_out(shop, project):
    shop.metric["additive"] = ["Currency"]
    assert "currencies are never added together" in project.etl("load").err
    project.settings["metrics"]["sales"] = {"source": "app"}
    assert "set either query or query_file" in project.etl("load").err


def test_a_currency_is_refused_as_the_subject_since_subjects_are_added(shop):
    shop.pay(at(1), "10", currency="EUR")
    shop.pay(at(1), "1000", currency="JPY")
    time = "select paid_at as occurred_at"
    for subject in ("currency as subject", 'upper(payments.Currency) AS "Subject"'):
        shop.metric["query"] = f"{time}, {subject}, amount as value from payments"
        with pytest.raises(UsageError, match="subject is a currency"):
            shop.load(1)
    assert shop.totals() == {}
    for rest in (
        "currency as subject from payments",
        "currency as subject, currency, amount as value from payments",
        "concurrency as subject, amount as value from payments, lower('A') as concurrency",
        "app as subject, amount as value from payments where currency = 'EUR'",
    ):
        shop.metric["query"] = f"{time}, {rest}"
        shop.load(1)


def test_a_role_without_rights_is_told_nothing_of_the_view_logs_columns(shop, project):
    _, project.source["url"] = project.new_role(shop.app)
    message = project.etl("load").err
    assert "permission denied for table payments; grant its role select" in message
    assert "agent" not in message
