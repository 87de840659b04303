"""The profiler, in Chromium, on pages whose calls are known."""

import json
import re
import shutil
import sys

import pytest

from etl.subjects.profiles.browser import ProfilerPlan
from tests.profiles.loopback import calls_by_place, held, measure_each, serving


def script(code):
    return f"<!doctype html><body><script>{code}</script>"


KNOWN = """
const box = document.createElement("div");
for (let n = 0; n < 1000; n++) box.innerHTML = "x";
box.innerHTML; box.innerHTML;
box.style.aspectRatio = "1"; box.style.setProperty("top", 0);
box.onclick = null; box.classList = "a";
new URL("http://a.test/").host; new webkitURL("http://a.test/").host; new Image();
Response.json({}); CSS.supports("top", "0");
console.log(box, box.childNodes, new DOMException("x"));
try { box.matches("!"); } catch {}
box.addEventListener("slow", () => { for (const end = Date.now() + 30; Date.now() < end; ); });
box.dispatchEvent(new Event("slow")); box.dispatchEvent(new Event("quick"));
(async () => { for (let n = 0; n < 500; n++) { await 0; btoa(""); } })();
"""
FRAMES = """
function add(attributes) {
  return document.body.appendChild(Object.assign(document.createElement("iframe"), attributes));
}
add({src: "/same?token=s3cret#s3cret"});
add({src: "OTHER/cross"});
add({srcdoc: "<script>btoa(1); btoa(1)<\\/script>"});
add({sandbox: "allow-scripts", srcdoc: "<script>atob(``)<\\/script>"});
add({src: "data:text/html,<script>btoa('s3cret')<\\/script>"});
add({src: URL.createObjectURL(new Blob(["<script>btoa(1)<\\/script>"], {type: "text/html"}))});
const moving = add({src: "/first"});
const blank = add({}), kept = blank.contentWindow.Document.prototype.createComment;
blank.contentWindow.btoa(1); blank.remove(); kept.call(document, "");
const doomed = add({src: "OTHER/doomed"});
onmessage = () => doomed.remove();
open("/popup"); open().atob("");
const asking = setInterval(() => {
  if (!window.isPopupDone || doomed.isConnected || moving.contentDocument) return;
  clearInterval(asking); fetch("/release/frames");
}, 10);
"""
# Each holds in a plain Chromium too, which the test checks.
BEHAVIOUR = """
const thrown = (act) => { try { act(); } catch (error) { return `${error}`; } };
const describe = Object.getOwnPropertyDescriptor, inner = describe(Element.prototype, "innerHTML");
class Card extends HTMLElement { connectedCallback() { this.seen = true; } }
customElements.define("x-card", Card);
class Fancy extends HTMLButtonElement {}
customElements.define("x-fancy", Fancy, {extends: "button"});
class Bus extends EventTarget {}
const {body} = document, {style} = body;
style.color = "red"; style.mine = 1;
const seen = [
  [fetch, URL, inner.get, inner.set, Image, URL.parse, postMessage, Function.prototype.toString]
    .map((each) => [each.name, each.length, `${each}`, Reflect.ownKeys(each)]),
  Object.keys(window), Object.keys(Node.prototype), {...inner, get: 1, set: 1},
  body instanceof HTMLElement, body.constructor === HTMLBodyElement,
  new webkitURL(location) instanceof URL, new URL(location) instanceof webkitURL, webkitURL.name,
  Object.getPrototypeOf(HTMLElement) === Element, new Image().constructor === HTMLImageElement,
  body.appendChild(document.createElement("x-card")).seen, new Card() instanceof Card,
  new Fancy().localName, new Bus() instanceof Bus, Node.TEXT_NODE, Notification.permission,
  thrown(() => new Node()), thrown(() => URL("x")), thrown(() => new fetch()),
  thrown(() => new HTMLElement()), thrown(() => inner.get.call({})),
  thrown(() => body.matches("!")),
  style === body.style, style instanceof CSSStyleDeclaration, `${style}`, [...style], style.mine,
  style.cssText, getComputedStyle(body).color, "color" in style, style.length, style[0],
  Object.keys(style).length, describe(style, "color"), delete style.mine, style.mine,
  Object.defineProperty(style, "fixed", {value: 1}).fixed, describe(style, "fixed"),
  new WebAssembly.Memory({initial: 1}) instanceof WebAssembly.Memory,
  thrown(() => eval("1"))?.slice(0, 9),
];
const frame = document.createElement("iframe");
frame.src = "/child";
onmessage = ({source}) => {
  seen.push(source === frame.contentWindow);
  fetch(`/tell?${encodeURIComponent(JSON.stringify(seen))}`).then(() => fetch("/release/strict"));
};
body.append(frame);
"""
PATCHING = """
const original = window.btoa;
window.btoa = (text) => original(text) + original(text);
const broken = () => { throw new Error("patched"); };
performance.now = Performance.prototype.now = console.debug = queueMicrotask = broken;
Math.round = Reflect.apply = WeakMap.prototype.get = Function.prototype.call = broken;
Array.prototype.push = Array.prototype[Symbol.iterator] = JSON.stringify = broken;
Object.prototype.get = Object.prototype.toJSON = broken;
const {style} = document.body;
style.top = 0; style.mine = style.top; style.setProperty("left", 0);
btoa(1); atob(""); new Event("x");
"""
STRICT = {"Content-Security-Policy": "default-src 'self'; require-trusted-types-for 'script'"}
PAGES = {
    "/known": script(KNOWN),
    "/frames": script(FRAMES) + held("frames"),
    "/same": script("btoa(1)"),
    "/cross": "<iframe srcdoc='<script>atob(``)</script>'></iframe>" + script("btoa(1); btoa(1)"),
    "/first": script("btoa(1); onpagehide = () => atob(''); location = 'OTHER/second'"),
    "/second": script("btoa(1)"),
    "/doomed": script("btoa(1); parent.postMessage(0, '*'); btoa(1)"),
    "/popup": script("btoa(1); const home = opener; close(); home.isPopupDone = true"),
    "/moved": lambda _: (302, {"Location": "/leaving?token=s3cret"}, ""),
    "/leaving": script("btoa(1); location = 'OTHER/app'; btoa(1)"),
    "/app": script("btoa(1); history.pushState(0, '', '/app/next'); btoa(1); btoa(1)"),
    "/strict": lambda _: (
        200,
        STRICT,
        "<body><script src=/behaviour.js></script>" + held("strict"),
    ),
    "/behaviour.js": BEHAVIOUR,
    "/child": "<script src=/child.js></script>",
    "/child.js": "parent.postMessage(0, '*')",
    "/patching": script(PATCHING),
    "/flawed": script("new Worker('/worker.js'); missing()")
    + "<script src=/gone.js?k=1></script>"
    + held("flawed"),
    "/worker.js": "btoa(1); fetch('/release/flawed')",
    "/routes": script("btoa(1); location.hash = '/cart?k=s3cret'; btoa(1); btoa(1)"),
    "/private": script("btoa(1); location.hash = '/login'"),
    "/account": lambda request: (
        (200, {}, script("if (localStorage.who) btoa(1)"))
        if request.headers["Cookie"] == "session=s3cret"
        else (302, {"Location": "/door?next=s3cret"}, "")
    ),
    "/door": "<input type=password>" + script("btoa(1)"),
    "/hung": script("btoa(1); onload = () => setTimeout(() => { for (;;); })"),
}


@pytest.fixture(scope="module")
def site(chromium):
    with serving(PAGES) as site:
        yield site


@pytest.fixture(scope="module")
def runs(site):
    paths = ("known", "frames", "moved", "strict", "patching", "flawed", "routes#/home")
    plans = {"working": ProfilerPlan([f"{site.url}/{path}" for path in paths], wait=0, timeout=120)}
    for path, timeout in {"absent": 120, "account": 120, "private": 120, "hung": 2}.items():
        plans[path] = ProfilerPlan([f"{site.url}/{path}?k=s3cret"], wait=0.3, timeout=timeout)

    def strict_again():
        # Hold the page's load until it has told what it saw, as the first time.
        del site.released["strict"]
        return f"{site.url}/strict"

    return measure_each(plans, strict_again)


@pytest.fixture(scope="module")
def profile(runs):
    return runs["working"]


@pytest.fixture(scope="module")
def calls(profile):
    return calls_by_place(profile)


def test_counts_are_exact_and_hold_none_of_ours_or_playwrights(site, calls):
    assert calls[f"{site.url}/known", "127.0.0.1"] == {
        "Document.createElement": 1,
        "set Element.innerHTML": 1000,
        "get Element.innerHTML": 2,
        "get HTMLElement.style": 2,
        "set CSSStyleDeclaration.aspectRatio": 1,
        "CSSStyleDeclaration.setProperty": 1,
        "set HTMLElement.onclick": 1,
        "set Element.classList": 1,
        "new URL": 1,
        "get URL.host": 1,
        "new webkitURL": 1,
        "get webkitURL.host": 1,
        "new Image": 1,
        "static Response.json": 1,
        "CSS.supports": 1,
        "console.log": 1,
        "get Node.childNodes": 1,
        "new DOMException": 1,
        "Element.matches": 1,
        "EventTarget.addEventListener": 1,
        "EventTarget.dispatchEvent": 2,
        "new Event": 2,
        "Window.btoa": 500,
    }


def test_times_tell_a_slow_call_from_a_quick_one(profile):
    (timed,) = (v for (_, member), v in profile.figures.items() if "dispatch" in member.name)
    assert timed.maximum >= 28
    assert timed.minimum < timed.maximum
    assert timed.total == timed.minimum + timed.maximum


def test_every_frame_is_counted_even_if_it_is_gone(site, calls):
    here, there = "127.0.0.1", "localhost"
    expected = {
        (f"{site.url}/same", here): {"Window.btoa": 1},
        (f"{site.other}/cross", there): {"Window.btoa": 2},
        ("about:srcdoc", there): {"Window.atob": 1},
        ("about:srcdoc", here): {"Window.btoa": 2, "Window.atob": 1},
        ("data:", here): {"Window.btoa": 1},
        (f"blob:{site.url}", here): {"Window.btoa": 1},
        (f"{site.url}/first", here): {
            "Window.btoa": 1,
            "set Window.onpagehide": 1,
            "Window.atob": 1,
        },
        (f"{site.other}/second", there): {"Window.btoa": 1},
        ("about:blank", here): {"Window.btoa": 1, "Document.createComment": 1, "Window.atob": 1},
        (f"{site.other}/doomed", there): {"Window.btoa": 2, "get Window.parent": 1},
        (f"{site.url}/popup", here): {"Window.btoa": 1, "get Window.opener": 1, "Window.close": 1},
    }
    assert {place: dict(calls.get(place, {})) for place in expected} == expected


def test_calls_belong_to_the_url_of_their_moment(site, calls, profile):
    # The second call comes after the page has begun to leave, so Chromium may not pass it on.
    assert calls[f"{site.url}/leaving", "127.0.0.1"] in ({"Window.btoa": 2}, {"Window.btoa": 1})
    assert calls[f"{site.other}/app", "localhost"]["Window.btoa"] == 1
    assert calls[f"{site.other}/app/next", "localhost"]["Window.btoa"] == 2
    assert calls[f"{site.url}/routes#/home", "127.0.0.1"] == {"Window.btoa": 1}
    assert calls[f"{site.url}/routes#/cart", "127.0.0.1"] == {"Window.btoa": 2}
    assert f"{site.url}/moved led to {site.other}/app/next." in profile.warnings
    assert "s3cret" not in repr(profile)


def test_page_under_a_strict_policy_behaves_as_without_the_profiler(site, calls):
    profiled, plain = site.told

    assert json.loads(profiled) == json.loads(plain)
    assert json.loads(profiled)[-2:] == ["EvalError", True]
    assert calls[f"{site.url}/strict", "127.0.0.1"]["Window.postMessage"] == 1


def test_page_that_patches_everything_is_still_counted(site, calls):
    assert calls[f"{site.url}/patching", "127.0.0.1"] == {
        "Window.btoa": 2,
        "Window.atob": 1,
        "get Window.performance": 1,
        "new Event": 1,
        "get Document.body": 1,
        "get HTMLElement.style": 1,
        "set CSSStyleDeclaration.top": 1,
        "get CSSStyleDeclaration.top": 1,
        "CSSStyleDeclaration.setProperty": 1,
    }


def test_what_may_be_missing_is_said(site, profile):
    assert [warning for warning in profile.warnings if " led to " not in warning] == [
        f"{site.url}/flawed had 1 uncaught error, so some of its code may not have run.",
        f"{site.url}/flawed could not load 1 of its scripts and frames, "
        f"such as {site.url}/gone.js.",
        f"{site.url}/flawed uses workers, whose calls are not counted.",
    ]


def finish(project, *arguments):
    with project.start("profile", "run", *arguments) as process:
        out, err = process.communicate(timeout=200)
    assert "s3cret" not in out + err
    return process.returncode, err


def test_saved_login_is_used_and_no_secret_is_stored(site, project):
    state = {
        "cookies": [{"name": "session", "value": "s3cret", "url": site.url}],
        "origins": [{"origin": site.url, "localStorage": [{"name": "who", "value": "me"}]}],
    }
    (project.folder / "state.json").write_text(json.dumps(state))
    url = f"{site.url.replace('//', '//me:s3cret@')}/account?key=s3cret"

    assert finish(project, url, "--wait", 0, "--state", "state.json") == (0, "")
    stored = "select profile, url, member, access, calls from report.api_calls order by member"
    assert project.warehouse.run(stored) == [
        ("127.0.0.1", f"{site.url}/account", "Window.btoa", "call", 1),
        ("127.0.0.1", f"{site.url}/account", "Window.localStorage", "get", 1),
    ]


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("absent", "answered with status 404"),
        ("private", "led to the login page .*#/login"),
        ("hung", "stopped answering"),
        ("account", "led to the login page .*/door; give --state"),
    ],
)
def test_page_that_fails_hangs_or_wants_a_login_fails_the_run(runs, path, cause):
    assert re.search(f"/{path} [^?]*{cause}.* Nothing was stored", str(runs[path]))
    assert "s3cret" not in str(runs[path])


def test_wrong_calls_name_the_remedy(project, monkeypatch):
    def refusal(*arguments):
        done = project.etl("profile", "run", *arguments)
        assert done.code == 2
        assert "s3cret" not in done.err
        return done.err

    page = "http://127.0.0.1/"
    (project.folder / "state.json").write_text("session=s3cret")
    assert "must start with http://" in refusal("me:s3cret@127.0.0.1")
    assert "port that cannot be read" in refusal("http://me:s3cret/x@127.0.0.1/")
    monkeypatch.setattr(shutil, "which", lambda _: "chromium")
    assert "--save-storage" in refusal(page, "--state", "state.json")
    monkeypatch.setattr(shutil, "which", lambda _: None)
    assert "set profiles.chromium" in refusal(page)
    monkeypatch.setitem(sys.modules, "playwright", None)
    assert "pip install 'usage-warehouse[profile]'" in refusal(page)
