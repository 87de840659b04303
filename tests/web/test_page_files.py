"""The page's files are served under a version, so that a browser can keep them."""

import re

from fastapi import FastAPI

from etl.web.page import Page
from tests.web.test_access import get_in_process


def test_a_versioned_file_never_changes_and_an_edit_makes_a_new_version(tmp_path):
    (tmp_path / "index.html").write_text('<script src="app.js"></script><a href="?">')
    (tmp_path / "app.js").write_text("old")
    app = FastAPI()
    app.mount("/", Page(tmp_path))

    def script():
        index = get_in_process(app, "/").text
        return re.fullmatch(r'<script src="(v/\w+/app.js)"></script><a href="\?">', index)[1]

    old = script()
    (tmp_path / "app.js").write_text("new")
    reply = get_in_process(app, old)
    assert (reply.text, reply.headers["Content-Type"]) == ("old", "text/javascript; charset=utf-8")
    assert reply.headers["Cache-Control"] == "private, max-age=31536000, immutable"

    assert get_in_process(app, script()).text == get_in_process(app, "app.js").text == "new"
    assert get_in_process(app, old).status_code == 404
    assert get_in_process(app, script().replace("app", "absent")).status_code == 404
