"""`etl sql`, and the formats that rows are printed in."""

import csv
import io
import os
import pty
import subprocess

import pytest

from etl.cli import terminal
from etl.cli.options import Format
from etl.reporting.report import Result
from tests.harness import ETL, at


def test_query_reads_the_views_without_their_schema(project, app):
    app.log_days(1, 2)
    project.load()

    rows = project.etl("sql", "select sum(views), max(day) from days", "--format", "json").json()

    assert rows == [{"sum": 12, "max": "2025-03-02"}]


@pytest.mark.parametrize(
    "statement", ["delete from warehouse.runs", "commit; delete from warehouse.runs"]
)
def test_query_cannot_write(project, statement):
    project.load()

    finished = project.etl("sql", statement)

    assert (finished.code, finished.err.startswith("The query failed: cannot")) == (1, True)
    assert project.warehouse.value("select count(*) from warehouse.runs") > 0


def test_json_keeps_numbers_exact_and_columns_apart(project):
    query = "select 12345678901234567890.10 as n, 'NaN'::numeric as n, '50%:x' as t"

    out = project.etl("sql", query, "--format", "json").out

    assert '{"n":12345678901234567890.10,"n_2":null,"t":"50%:x"}' in out


def test_agents_stay_text_in_a_spreadsheet_and_a_terminal(project, app):
    agents = ["=cmd|' /C calc'!A0", "@SUM(1)", 'a,"b"\rc', "\x1b[2J[bold]x\u202e"]
    for agent in agents:
        app.log(at(1), agent)
    project.load()
    query = "select ua_string, -1 as number from useragents"

    rows = list(csv.reader(io.StringIO(project.etl("sql", query, "--format", "csv").out, "")))
    table = project.etl("sql", query).out

    assert sorted(rows[1:]) == sorted(
        [text, "-1"] for text in (f"'{agents[0]}", f"'{agents[1]}", *agents[2:])
    )
    assert r"\x1b[2J[bold]x\u202e" in table
    assert "\x1b" not in table


@pytest.mark.parametrize(
    ("value", "in_csv", "in_json"),
    [
        ("'infinity'::date", "infinity", '"infinity"'),
        ("'12000-01-01'::timestamp", "12000-01-01 00:00:00", '"12000-01-01 00:00:00"'),
        ("array['infinity'::timestamptz]", '["infinity"]', '["infinity"]'),
        (
            "'2025-03-01 12:00Z'::timestamptz",
            "2025-03-01T12:00:00+00:00",
            '"2025-03-01T12:00:00+00:00"',
        ),
        ("interval '1 month 2 days'", "1 mon 2 days", '"1 mon 2 days"'),
        ("'24:00+02'::timetz", "24:00:00+02", '"24:00:00+02"'),
        ("daterange('2020-01-01', null)", "[2020-01-01,)", '"[2020-01-01,)"'),
        ("row(1, 'a')", "(1,a)", '"(1,a)"'),
        ("'[123456789012345678901.5, 1e20]'::json", *["[123456789012345678901.5, 1e20]"] * 2),
        ("to_jsonb(10::numeric ^ 20)::numeric(30)", *["100000000000000000000"] * 2),
    ],
)
def test_value_of_any_type_is_printed_unchanged(project, value, in_csv, in_json):
    def printed(form):
        return project.etl("sql", f"select {value} as v", "--format", form).out

    assert list(csv.reader(io.StringIO(printed("csv")))) == [["v"], [in_csv]]
    assert f'{{"v":{in_json}}}' in printed("json")
    assert in_csv in printed("table")


@pytest.mark.parametrize(
    ("statement", "cause"),
    [("copy days to stdout", "--format csv"), ("select '\udcff'", "invalid byte sequence")],
)
def test_statement_that_cannot_be_sent_gets_one_sentence(project, statement, cause):
    [sentence] = project.etl("sql", statement).err.splitlines()

    assert cause in sentence


def shell(project, command):
    project.write_settings()
    arguments = ["bash", "-o", "pipefail", "-c", f"unset PYTHONUNBUFFERED; {command}", ETL]
    return subprocess.run(arguments, cwd=project.folder, capture_output=True, text=True)


@pytest.mark.parametrize(("output", "code"), [("| true", 0), ("> /dev/full", 120)])
def test_load_whose_log_cannot_be_written_still_loads_every_source(project, app, output, code):
    shop = project.new_app()
    project.settings["sources"]["shop"] = {"url": shop.url}
    app.log_days(1, 2)
    shop.log_days(3, 4)

    assert shell(project, f'"$0" load {output}').returncode == code
    assert (project.counts(), project.counts("shop")) == (app.counts(), shop.counts())


@pytest.mark.parametrize(
    ("ending", "code", "said"),
    [
        ("| true", 0, ""),
        ("--format csv | true", 0, ""),
        ("--format json > /dev/full", 1, "Cannot write the output: No space left on device.\n"),
    ],
)
def test_closed_pipe_is_no_failure_but_a_full_disk_is(project, ending, code, said):
    finished = shell(project, f'"$0" sql "select 1" {ending}')

    assert (finished.returncode, finished.stderr) == (code, said)


def test_character_that_the_locale_lacks_is_spelt_out(project):
    finished = shell(project, 'PYTHONIOENCODING=ascii "$0" sql "select chr(233)"')

    assert r"\xe9" in finished.stdout


def use_terminal(monkeypatch, width):
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    monkeypatch.setenv("COLUMNS", str(width))


def test_fatal_error_is_wrapped_between_words_on_a_terminal(project):
    project.write_settings()
    ours, theirs = pty.openpty()
    command, env = [ETL, "load", "a-log-that-is-not-there"], os.environ | {"COLUMNS": "20"}
    code = subprocess.call(command, cwd=project.folder, env=env, stderr=theirs)
    said = os.read(ours, 1000).decode().splitlines()
    os.close(ours), os.close(theirs)

    assert (code, said) == (2, ["There is no file", "a-log-that-is-not-there."])


@pytest.mark.parametrize("width", [20, 44, 80, 200])
def test_narrow_terminal_drops_no_column_and_cuts_no_number(capsys, monkeypatch, width):
    use_terminal(monkeypatch, width)
    row = ["2025-03-01", "Chrome", *range(1_000_001, 1_000_007)]

    terminal.print_result(Result(list("abcdefgh"), [row]), Format.TABLE, plain_numbers=True)

    assert set(map(str, row)) <= set(capsys.readouterr().out.split())


FINDINGS = Result(
    ["feature", "lacking_share", "in_the_way"],
    [["日本語", 3.77, "Safari on iOS before 17.4, Chrome before 117"], [":has()", 100, None]],
)
WHOLE = """\
feature   lacking_share   in_the_way
──────────────────────────────────────────────────────────────────────
日本語            3.77%   Safari on iOS before 17.4, Chrome before 117
:has()          100.00%
"""
FOLDED = """\
feature  lacking  in_the_way
           share
──────────────────────────────────────────────────
日本語     3.77%  Safari on iOS before 17.4,
                  Chrome before 117
:has()   100.00%
"""
LAST_BELOW = """\
feature  lacking_share
──────────────────────
日本語           3.77%
    in_the_way: Safari on iOS before 17.4,
    Chrome before 117
:has()         100.00%
"""


@pytest.mark.parametrize(("width", "table"), [(70, WHOLE), (50, FOLDED), (45, LAST_BELOW)])
def test_table_takes_the_first_layout_that_fits(capsys, monkeypatch, width, table):
    use_terminal(monkeypatch, width)

    terminal.print_result(FINDINGS, Format.TABLE)

    assert capsys.readouterr().out == table


def test_terminal_breaks_a_sentence_between_words_but_never_a_command(capsys, monkeypatch):
    sentence = "It works in 95.81% of views; run `etl source confirm app` next."
    terminal.say(sentence)
    use_terminal(monkeypatch, 15)
    terminal.say(sentence)
    terminal.say("  etl report systems")

    assert capsys.readouterr().out.splitlines() == [
        sentence,
        "It works in",
        "95.81% of",
        "views; run",
        "`etl source confirm app`",
        "next.",
        "  etl report systems",
    ]


@pytest.mark.parametrize("width", range(10, 120, 7))
def test_table_loses_no_character_at_any_width(capsys, monkeypatch, width):
    use_terminal(monkeypatch, width)
    row = ["A" * 30, "B" * 9 + " " + "B" * 9, 777_777, " ".join(["CCCC"] * 10)]

    terminal.print_result(Result(["api", "team", "all_calls", "pages"], [row]), Format.TABLE)

    out = capsys.readouterr().out
    assert ([out.count(letter) for letter in "ABC"], "777,777" in out) == ([30, 18, 40], True)
    assert "─" not in out or max(map(len, out.splitlines())) <= width
