"""The page tells Windows 10 from 11 where hints do, and says what share had them."""

import json
from urllib.request import urlopen

from tests.harness import at, day
from tests.hints.helpers import COLUMNS, add_columns, log_days
from tests.page.serving import serving

DAYS = f"from={day(1)}&to={day(2)}"


def test_share_with_hints_is_on_the_page_and_over_http(project, browse):
    add_columns(project.app)
    log_days(project.app, 1, 2)
    project.source["hints"] = COLUMNS
    project.load(at(3))
    with serving(project):
        reader = browse(project, f"{DAYS}&of=os&os=Windows")
        assert "Client hints came with 85.7% of the views" in reader.text("main")
        assert "Windows 11" in reader.text("#ranking")
        assert reader.go(f"{DAYS}&os=Windows&os_version=11").figure("views") == "40"
        assert reader.go(f"{DAYS}&os=Windows&os_version=10/11").figure("views") == "10"
        assert "Client hints came" not in reader.text("main")
        with urlopen(f"{reader.url}api/systems?{DAYS}") as reply:
            assert "Client hints came with 85.71%" in reply.headers["Report-Notes"]
        with urlopen(f"{reader.url}api/hints?{DAYS}") as reply:
            assert json.load(reply)[0]["with_hints"] == 60
