// The reach tab: where, and through which providers, users cannot reach the targets.
import { card, empty, figure, notice } from "../../kit/card.js";
import { formatDay, formatRange } from "../../kit/dates.js";
import { html } from "../../kit/dom.js";
import { count, counted, percent } from "../../kit/format.js";
import { freshnessTile, loadWarnings } from "../../kit/freshness.js";
import { href } from "../../kit/state.js";
import { mapCard } from "./map.js";
import { countryName } from "./names.js";
import { providersCard, worstProviders } from "./providers.js";
import { currentScope, NO_FILTERS, toolbar, totalsByTarget } from "./scope.js";
import { trendCard } from "./trend.js";

const NO_RATE =
  "Only failures were reported on some of these days, so there are counts and no rates.";

export async function render() {
  const scope = await currentScope();
  const top = [
    toolbar(scope),
    await loadWarnings("reach", scope.range),
    backlog(scope.range.extent),
    laterHits(scope.range),
  ];
  if (!scope.total) return [top, html("section.card", {}, emptyState(scope))];
  return [
    top,
    !scope.hasRate && notice("info", NO_RATE),
    headlines(scope),
    freshnessTile("reach", scope.range),
    mapCard(scope),
    providersCard(scope),
    trendCard(scope),
  ];
}

const backlog = ({ late_reports: late }) =>
  late > 0 &&
  notice(
    "warning",
    `These figures lack ${counted(late, "report")} that no load has counted in over an hour.`,
  );

/** Links to the hits after a preset range, which ends before today and would hide a new outage. */
function laterHits({ from, to, preset, extent }) {
  const last = extent.last_stored_day;
  if (!preset || preset === "last-month" || !last || last <= to) return null;
  const link = html("a", { href: href({ range: null, from, to: last }) }, "Include them");
  return notice("info", `There are later hits, up to ${formatDay(last)}. `, link);
}

function headlines(scope) {
  const { total, hasRate, query } = scope;
  const tile = (id, title, content) => card({ id, title, size: "tile", content });
  return [
    tile("failures", hasRate ? "Failure rate" : "Failures", () =>
      hasRate
        ? figure(
            percent(total.failure_rate),
            `${count(total.failures)} of ${counted(total.hits, "hit")} failed`,
          )
        : figure(count(total.failures), "Reported by users' browsers"),
    ),
    tile("cities", hasRate ? "Cities where 5% or more fail" : "Cities with failures", async () => {
      const rows = (await totalsByTarget("city", query)).filter(({ city }) => city !== "Unknown");
      const failing = rows.filter((row) => (hasRate ? row.failure_rate >= 5 : row.failures > 0));
      const cities = (some) => count(new Set(some.map((row) => row.place_id)).size);
      return figure(
        cities(failing),
        hasRate && `Of ${cities(rows)} with hits`,
        hasRate && scope.targets.length > 1 && !query.target && "For at least one target",
      );
    }),
    tile("worst", "Worst provider", async () => {
      const worst = (await worstProviders(scope)).find(({ isp }) => isp !== "Unknown");
      if (!worst) return figure("–", "No known provider is among the worst");
      const size = hasRate
        ? `${percent(worst.failure_rate)} of ${counted(worst.hits, "hit")}`
        : counted(worst.failures, "failure");
      return figure(
        worst.isp,
        `${countryName(worst.country)}: ${size}`,
        new URL(worst.target).host,
      );
    }),
  ];
}

function emptyState({ range, query }) {
  const { first_stored_day: from, last_stored_day: to } = range.extent;
  const link = (changes, text) => html("a.button", { href: href(changes) }, text);
  if (!from) {
    const [collect, load] = ["etl collect", "etl load"].map((text) => html("code", {}, text));
    return empty("No probe has reported yet", ["Run ", collect, ", and then ", load, "."]);
  }
  if (Object.keys(NO_FILTERS).some((name) => query[name])) {
    const advice = "Remove a filter, or choose a longer range.";
    return empty("No hits match", advice, link(NO_FILTERS, "Clear the filters"));
  }
  const everything = link({ range: "all", from: null, to: null }, "Show every stored day");
  return empty("No hits in this range", `Records cover ${formatRange({ from, to })}.`, everything);
}
