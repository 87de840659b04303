"""Data tests. Each is a SQL file that returns the offending rows, and either fails or warns."""

import re
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from datetime import date
from functools import partial
from glob import glob
from pathlib import Path
from typing import Literal

from etl.config import Settings
from etl.db import sql
from etl.db.connections import DATABASE_ERRORS, message_of
from etl.db.warehouse import Warehouse
from etl.errors import UsageError
from etl.operations.catalog import SUBJECTS
from etl.reporting.any_type import accept_any_type
from etl.reporting.query import column_names
from etl.reporting.report import Result
from etl.reporting.source_options import require_source
from etl.text_files import read_text
from etl.words import counted

EXAMPLES = 10
CHECKS_AT_ONCE = 2
LONGEST_CHECK_SECONDS = 900
ALL_DAYS = (date(1000, 1, 1), date(9000, 1, 1))
HEADING = re.compile(r"\s*((?:--.*\n\s*)*)")
SEVERITY = re.compile(
    r"--\s*(?:severity\s*[:=]\s*(warn|fail)\w*|(warn|fail)\w*\s*(?::|$))", re.I | re.M
)

Verdict = Literal["passed", "warned", "failed"]


@dataclass(frozen=True)
class Check:
    name: str
    text: str

    @property
    def _heading(self) -> str:
        return HEADING.split(self.text, maxsplit=1)[1]

    @property
    def claim(self) -> str:
        """The check's opening comment, which states what holds if it passes."""
        return " ".join(SEVERITY.sub("", self._heading).replace("--", " ").split())

    @property
    def verdict_on_rows(self) -> Verdict:
        stated = SEVERITY.search(self._heading)
        return "warned" if stated and (stated[1] or stated[2]).lower() == "warn" else "failed"

    @property
    def takes_days(self) -> bool:
        return "first_day" in sql.bind(self.text, {"first_day": None})[1]


@dataclass(frozen=True)
class CheckResult:
    check: str
    verdict: Verdict
    # Null if the check could not run.
    rows: int | None
    detail: str
    examples: Result

    def __str__(self) -> str:
        found = "" if self.rows is None else f" on {counted(self.rows, 'row')}"
        return f"Check {self.check} {self.verdict}{found}"


def built_in(subjects: Iterable[str] = SUBJECTS) -> Iterator[Check]:
    for subject in subjects:
        folder = sql.FOLDER / subject / "checks"
        for name in sorted(file.name for file in folder.iterdir()) if folder.is_dir() else ():
            stem = name.removesuffix(".sql")
            yield Check(stem, sql.text_of(f"{subject}/checks/{stem}"))


def users_own(settings: Settings) -> Iterator[Check]:
    for pattern in settings.checks.paths:
        if pattern.is_dir():
            paths = [path for path in pattern.iterdir() if path.suffix.lower() == ".sql"]
        else:
            paths = [pattern] if pattern.exists() else list(map(Path, glob(str(pattern))))  # noqa: PTH207
        if not paths:
            raise UsageError(f"No SQL file is at {pattern}; correct checks.paths in the settings.")
        yield from (Check(path.stem, read_text(path, "a check")) for path in sorted(paths))


def run_check(
    warehouse: Warehouse, check: Check, days: tuple[date, date], source: str | None
) -> CheckResult:
    """Run one check in a read-only snapshot. One that cannot run has failed."""
    values = {"first_day": days[0], "last_day": days[1], "source": source}
    with warehouse.reading(LONGEST_CHECK_SECONDS) as connection:
        sql.run(connection, "reporting/prepare_for_user")
        database = sql.driver(connection)
        try:
            # A cursor takes a single query, and counts its rows without sending them.
            with database.cursor(name="offending") as cursor:
                accept_any_type(cursor)
                cursor.execute(*sql.bind(check.text, values))
                examples = Result(column_names(cursor), cursor.fetchmany(EXAMPLES))
                rows = len(examples.rows)
                if rows == EXAMPLES:
                    rows += database.execute("move forward all in offending").rowcount
        except DATABASE_ERRORS as error:
            detail = f"It cannot run: {message_of(error)}."
            return CheckResult(check.name, "failed", None, detail, Result([], []))
    return CheckResult(
        check.name, check.verdict_on_rows if rows else "passed", rows, check.claim, examples
    )


def check_all(
    warehouse: Warehouse, first: date | None, last: date | None, named: Sequence[str]
) -> list[CheckResult]:
    for name in named:
        with warehouse.reading() as connection:
            require_source(connection, name)
    days = (first or ALL_DAYS[0], last or ALL_DAYS[1])
    # The checks of unused subjects run too, so that no fault is hidden, but show only if they fail.
    unused = list(built_in(SUBJECTS.keys() - _subjects_in_use(warehouse)))
    checks, findings = [*built_in(), *users_own(warehouse.settings)], []
    sources: Sequence[str | None] = named or [None]
    for source in sources:
        for check in checks:
            # A check takes one source, so each has a line of its own.
            name = f"{check.name} {source}" if len(named) > 1 else check.name
            finding = run_check(warehouse, replace(check, name=name), days, source)
            if finding.verdict != "passed" or check not in unused:
                findings.append(finding)
    return findings


def _subjects_in_use(warehouse: Warehouse) -> set[str]:
    """The subjects that the settings ask for, or that have stored data."""
    with warehouse.reading() as connection:
        stored = sql.run_text(connection, "select distinct subject from report.sources").scalars()
        return set(stored) | {
            name
            for name, subject in SUBJECTS.items()
            if subject.jobs(warehouse.settings) or subject.is_in_use(connection, warehouse.settings)
        }


def check_days(
    warehouse: Warehouse,
    subject: str,
    source: str | None,
    days: tuple[date, date],
    only: str | None = None,
) -> list[CheckResult]:
    """Run the checks that take a range of days on `days`: all of them, or `only` one."""
    checks = [*built_in([subject]), *users_own(warehouse.settings)]
    checks = [check for check in checks if check.takes_days and only in (None, check.name)]
    run = partial(run_check, warehouse, days=days, source=source)
    with ThreadPoolExecutor(CHECKS_AT_ONCE) as pool:
        findings = list(pool.map(run, checks))
    return [finding for finding in findings if finding.verdict != "passed"]
