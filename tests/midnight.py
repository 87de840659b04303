"""Run the tests again if they failed only after midnight UTC had passed.

Some tests, and fixtures that many share, use the real date. The servers and browsers have their own
clocks, so it cannot be frozen.
"""

import subprocess
import sys
from datetime import UTC, datetime

import pytest

STARTED_ON = datetime.now(UTC).date()
failed_on = set()


def pytest_runtest_logreport(report):
    if report.failed:
        failed_on.add(datetime.fromtimestamp(report.stop, UTC).date())


@pytest.hookimpl(wrapper=True)
def pytest_cmdline_main(config):
    status = yield
    if not failed_on or STARTED_ON in failed_on or hasattr(config, "workerinput"):
        return status
    print("The date changed during this run, which may explain its failures. Running again.")
    sys.stdout.flush()
    command = [sys.executable, "-m", "pytest", *config.invocation_params.args]
    return subprocess.call(command, cwd=config.invocation_params.dir)
