// The shell: draws the tab that the URL names, and redraws it whenever the URL changes.
import { report } from "./kit/api.js";
import { failure } from "./kit/card.js";
import { html, updateChildren } from "./kit/dom.js";
import { rememberFocus, restoreFocus } from "./kit/focus.js";
import { released } from "./kit/press.js";
import { askedRange, rangeControls } from "./kit/range.js";
import { href, markDrawn, onChange, param } from "./kit/state.js";
import { hideTooltip } from "./kit/tooltip.js";
import { TABS } from "./tabs/index.js";

const SHARED_PARAMS = ["range", "from", "to", "source", "segment", "people"];
const main = document.querySelector("main");
const [heading, grid] = [main.querySelector("h1"), main.querySelector(".grid")];
const loadingNote = grid.firstElementChild;
let shownTabs = [];
let areTabsKnown = false;
let latestDrawId = 0;
let drawnWidth = 0;
let drawnTab = null;

const currentTab = () => TABS.find((tab) => tab.id === param("tab")) ?? TABS[0];

async function draw() {
  const drawId = ++latestDrawId;
  const tab = currentTab();
  drawnWidth = main.clientWidth;
  main.ariaBusy = "true";
  await released();
  if (drawId !== latestDrawId) return;
  document.title = `${tab.title} · Usage Warehouse`;
  drawTabs();
  if (tab !== drawnTab) clearFor(tab);
  let content;
  try {
    content = await tab.render(() => drawId === latestDrawId);
  } catch (error) {
    content = [
      html("div.toolbar", {}, rangeControls(askedRange())),
      html("section.card", {}, failure(error)),
    ];
  }
  await released();
  if (drawId !== latestDrawId) return;
  rememberFocus();
  hideTooltip();
  updateChildren(grid, content);
  markDrawn();
  main.ariaBusy = "false";
  restoreFocus();
}

/** Otherwise the last tab's figures would show under this tab's name while it loads. */
function clearFor(tab) {
  drawnTab = tab;
  heading.textContent = tab.title;
  hideTooltip();
  grid.replaceChildren(loadingNote);
}

function drawTabs() {
  const nav = document.getElementById("tabs");
  const unshared = [...new URLSearchParams(location.search).keys()].filter(
    (name) => !SHARED_PARAMS.includes(name),
  );
  const cleared = Object.fromEntries(unshared.map((name) => [name, null]));
  const tabs = TABS.filter((tab) => shownTabs.includes(tab) || tab === currentTab());
  rememberFocus();
  nav.hidden = tabs.length < 2;
  nav.replaceChildren(
    ...tabs.map((tab) =>
      html(
        "a",
        {
          href: href({ ...cleared, tab: tab === TABS[0] ? null : tab.id }),
          "aria-current": tab === currentTab() && "page",
          "data-key": `tab ${tab.id}`,
        },
        tab.title,
      ),
    ),
  );
  restoreFocus();
}

/** Lists the tabs that have data. If a check fails, it runs again at the next change of URL. */
async function findTabs() {
  if (areTabsKnown) return;
  const answers = await Promise.allSettled(TABS.map((tab) => tab.hasData()));
  await released();
  areTabsKnown = answers.every(({ status }) => status === "fulfilled");
  shownTabs = TABS.filter((_, index) => answers[index].value);
  if (areTabsKnown && shownTabs.length && !param("tab") && !shownTabs.includes(TABS[0])) {
    history.replaceState(null, "", href({ tab: shownTabs[0].id }));
    draw();
  }
  drawTabs();
}

async function labelDemo() {
  // The tab makes the same request, and shows the error if it fails.
  const [extent] = await report("extent").catch(() => []);
  document.getElementById("demo").hidden = !extent?.is_demo;
}

/** Moves the focus by script, since following the link would add a history entry and redraw. */
function skip(event) {
  event.preventDefault();
  main.querySelector(event.target.dataset.target)?.focus();
}

for (const link of document.querySelectorAll(".skip")) link.addEventListener("click", skip);
addEventListener("resize", () => main.clientWidth !== drawnWidth && draw());
for (const update of [draw, findTabs, labelDemo]) {
  onChange(update);
  update();
}
