// The cards that follow the count as it changes. They share one reply, so they always agree.
import { stackedBar } from "../../charts/stacked-bar.js";
import { freshReport } from "../../kit/api.js";
import { card, empty, figure, footnotes, notice } from "../../kit/card.js";
import { d3 } from "../../kit/d3.js";
import { formatTime } from "../../kit/dates.js";
import { html, nodes } from "../../kit/dom.js";
import { rememberFocus, restoreFocus } from "../../kit/focus.js";
import { count, counted, listed } from "../../kit/format.js";
import { go } from "../../kit/state.js";
import { platformColour, usersText } from "./counts.js";

const REFRESH_MS = 5000;
const REDRAW_MS = 60_000;
const BARS = 8;

export function liveCards({ timezone }) {
  const warning = notice("warning");
  warning.hidden = true;
  const renderers = [];
  const drawnAt = Date.now();
  let latest = read();

  function update(now) {
    warning.textContent = warningText(now, timezone);
    warning.hidden = !warning.textContent;
    rememberFocus();
    for (const render of renderers) render(now);
    restoreFocus();
  }

  async function refresh() {
    if (!warning.isConnected) return;
    if (!document.hidden) {
      latest = read();
      const now = await latest;
      update(now);
      // Redraw the whole tab each minute, unless a form or a tooltip is in use.
      const isInUse = document.querySelector("main form:focus-within, #tooltip > *");
      const isDue = Date.now() - drawnAt > REDRAW_MS && warning.isConnected;
      if (isDue && !isInUse && !now.failure) go({}, { replace: true });
    }
    setTimeout(refresh, REFRESH_MS);
  }

  /** A card that `draw(now, box, loaded)` fills again at each count. `load` runs once. */
  const live = (options, draw, load = () => null) =>
    card({
      ...options,
      async content(box) {
        const [holder, loaded] = [html("div"), await load()];
        if (!renderers.length) setTimeout(refresh, REFRESH_MS);
        renderers.push((now) => holder.replaceChildren(...nodes(draw(now, box, loaded))));
        update(await latest);
        return holder;
      },
    });
  return {
    card: live,
    warning,
    total: live({ id: "now", title: "Online now", size: "tile" }, total),
    reporting: live({ id: "reporting", title: "Reporting", size: "tile" }, reporting),
    platforms: live({ id: "platforms", title: "By platform, now" }, platforms),
  };
}

/** After a failure there is no figure, since a stale one would be taken as current. */
async function read() {
  try {
    const rows = await freshReport("online");
    return { ...rows.at(-1), platforms: rows.slice(0, -1) };
  } catch (error) {
    return { users: null, platforms: [], failure: error.message };
  }
}

function warningText({ failure, state, last_report, running, silent }, timezone) {
  if (failure) return failure;
  if (state === "whole") return "";
  if (state === "silent") {
    const since = formatTime(last_report, timezone);
    return `No watcher or tracker has reported since ${since}, so who is online is not known.`;
  }
  const cause = silent.length
    ? `nothing has come lately from ${listed(silent)}`
    : running
      ? "a watcher or tracker has not yet seen a whole window, as after a start or with a log that it cannot find or read"
      : "no watcher or tracker is running";
  return `The count may be too low: ${cause}.`;
}

function total(now) {
  if (now.users == null) return figure("–", "Not known");
  return figure(
    usersText(now),
    `Distinct users in the last ${counted(now.window_seconds, "second")}`,
    now.is_estimate && "Estimated from a sample",
    now.state === "partial" && "May be too low",
  );
}

function reporting({ failure, running, silent }) {
  if (failure) return figure("–", "Not known");
  return figure(
    count(running),
    "Servers and polled sources",
    silent.length > 0 && `${count(silent.length)} gone silent`,
  );
}

function platforms(now, { width }) {
  if (now.users == null) return empty("Not known", "There is no current report.");
  if (!now.platforms.length) return empty("Nobody is online", "The watchers have seen no user.");
  const ranked = d3.sort(now.platforms, ({ users }) => -users);
  const part = (platform, value) => ({
    label: platform ?? "The rest",
    shareText: count(value),
    colour: platformColour(platform),
    value,
  });
  const rest = d3.sum(ranked.slice(BARS), ({ users }) => users);
  const parts = ranked.slice(0, BARS).map(({ platform, users }) => part(platform, users));
  if (rest) parts.push(part(null, rest));
  const overlaps = d3.sum(parts, ({ value }) => value) > now.users;
  return [
    stackedBar({ parts, width, label: "Users online by platform" }),
    footnotes(overlaps ? ["A user on two platforms counts in each, and once in the total."] : []),
  ];
}
