"""An audience file, and `etl scan` run beside it with no database."""

import json
from datetime import date
from decimal import Decimal

import pytest

from etl.subjects.support import audience_file
from etl.subjects.support.audience import Audience, AudienceEngine
from tests.harness import Project

# 1,000 views by 100 people.
ENGINES = [
    AudienceEngine("chrome", "141", None, 800, Decimal(60)),
    AudienceEngine("safari", "18.5", None, 120, Decimal(20)),
    AudienceEngine("firefox", "115", None, 50, Decimal(5)),
    AudienceEngine("safari_ios", "15.4", None, 30, Decimal(15)),
]


class Team(Project):
    """A project with no server and no settings."""

    def __init__(self, folder):
        super().__init__(None, folder)
        self.has_users(ENGINES)

    def has_users(self, engines, **more):
        audience = Audience(engines, date(2026, 11, 1), date(2026, 11, 30), **more)
        self.write("audience.json", audience_file.to_text(audience, date(2026, 12, 1)))

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())

    def scan(self, *arguments):
        return self.etl("scan", "--audience", "audience.json", *arguments)

    def findings(self, *arguments):
        found = json.loads(self.scan(*arguments, "--format", "json").out)["findings"]
        return {each["compat_key"]: each for each in found}


@pytest.fixture
def team(tmp_path):
    return Team(tmp_path)
