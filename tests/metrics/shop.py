"""A marketplace's payments, and a count of them that owes nothing to the product."""

import random
import re
import shlex
from collections import defaultdict
from datetime import timedelta
from decimal import Decimal
from zoneinfo import ZoneInfo

from tests.harness import at, day

PAYMENTS = """create table payments (
    id serial, paid_at timestamptz, app text, amount numeric, currency text, country text)"""
SALES = "select paid_at as occurred_at, app as subject, amount as value, currency from payments"

DAILY_SUMS = "select paid_at::date as occurred_at, sum(amount) as value from payments group by 1"
DATED = "select paid_at::date as occurred_at, amount as value from payments"


class Shop:
    def __init__(self, project):
        self.project, self.app = project, project.app
        self.run = self.app.run
        self.run(PAYMENTS)
        self.metric = {"source": "app", "query": SALES}
        project.source["table"] = False
        project.settings["metrics"] = {"sales": self.metric}

    def pay(self, when, amount="10", app="Chess-Pro", currency="EUR", country="ES"):
        self.run(
            "insert into payments (paid_at, app, amount, currency, country) "
            "values (%s, %s, %s, %s, %s)",
            *(when, app, amount and Decimal(amount), currency, country),
        )

    def trade(self, first, last):
        """Three payments a day: 1 at 06:00, 2 at 12:00 and 4 at 18:00."""
        for number in range(first, last + 1):
            for clock, amount in (("06:00", "1"), ("12:00", "2"), ("18:00", "4")):
                self.pay(at(number, clock), amount)

    def trade_at_random(self, first, last, daily):
        """About `daily` payments a day, of 5 to 90. Two in five have no country."""
        chance, when, rows = random.Random(first), at(first, "00:00"), []
        while (when := when + timedelta(chance.expovariate(daily))) < at(last + 1, "00:00"):
            rows.append((when, chance.randint(5, 90), chance.choice([None, None, *["ES"] * 3])))
        self.run(
            "insert into payments (paid_at, amount, country) "
            "select * from unnest(%s::timestamptz[], %s::numeric[], %s::text[])",
            *map(list, zip(*rows, strict=True)),
        )

    def sums(self):
        """What `totals` should be for the rows that the source holds now."""
        rows = self.run(
            "select date(timezone('UTC', paid_at)), sum(amount) from payments group by 1"
        )
        return {(when - day(0)).days: total for when, total in rows}

    def delete(self, start, end):
        self.run("delete from payments where paid_at >= %s and paid_at < %s", start, end)

    def purge(self, before):
        self.run("delete from payments where paid_at < %s", before)

    def refund(self, when):
        self.run("delete from payments where paid_at = %s", when)

    def load(self, number, clock="23:00"):
        return self.project.load(at(number, clock), only="metrics")["sales"]

    def _by_day(self, query):
        return {(when - day(0)).days: value for when, value in self.project.warehouse.run(query)}

    def totals(self):
        return self._by_day("select day, sum(total) from report.daily_metrics group by day")

    def states(self):
        return self._by_day("select day, state from report.metric_days")

    def disputed(self):
        """The days of the open alert that shows both figures."""
        days = self._by_day(
            "select day, 1 from report.metric_days join report.alerts on days @> day "
            "where kind = 'figures_differ' and accepted_at is null"
        )
        return sorted(days)

    def revisions(self, action):
        rows = self.project.warehouse.run(
            "select day, stored_total, source_total from report.metric_revisions "
            "where action = %s order by revised_at, day",
            action,
        )
        return [((when - day(0)).days, *totals) for when, *totals in rows]

    def reload(self, first, last, *options):
        days = ("--from", day(first), "--to", day(last))
        return self.project.etl("reload", "--metric", "sales", *days, *options)

    def take_the_sources_figures(self):
        """Run the reloads that the open alert suggests."""
        (alert,) = (each for each in self.project.alerts() if each["kind"] == "figures_differ")
        for command in re.findall("`etl (reload .*?)`", alert["remedy"]):
            assert self.project.etl(*shlex.split(command), "--yes").code == 0

    def earlier(self):
        days = self._by_day("select day, 1 from report.metric_days where earlier_definition")
        return sorted(days)

    def stored(self):
        rows = self.project.warehouse.run(
            "select day, subject, breakdown ->> 'currency', events, total, minimum, maximum "
            "from report.daily_metrics where metric = 'sales'"
        )
        assert len({row[:3] for row in rows}) == len(rows)
        return {row[:3]: row[3:] for row in rows}

    def counted(self, zone="UTC"):
        """What `stored` should be for the rows that the source holds now."""
        groups = defaultdict(list)
        for when, app, currency, amount in self.run(
            "select paid_at, app, currency, amount from payments"
        ):
            groups[when.astimezone(ZoneInfo(zone)).date(), app, currency].append(amount)
        return {key: _figures(amounts) for key, amounts in groups.items()}


def _figures(amounts):
    known = [amount for amount in amounts if amount is not None]
    return (len(amounts), *((sum(known), min(known), max(known)) if known else [None] * 3))


def each(value, first, last):
    return dict.fromkeys(range(first, last + 1), value)
