// The metrics tab: the team's own queries, by day, week or month.
import { report } from "../../kit/api.js";
import { card, empty, figure, notice } from "../../kit/card.js";
import { formatDay, formatRange } from "../../kit/dates.js";
import { doubts, isCounted } from "../../kit/days.js";
import { html } from "../../kit/dom.js";
import { freshnessTile, loadWarnings } from "../../kit/freshness.js";
import { href } from "../../kit/state.js";
import { MEASURES } from "./figures.js";
import { currentScope, splitBar, toolbar } from "./scope.js";
import { tiles, totalsCard, totalsOf } from "./totals.js";
import { trendCards } from "./trend.js";

export async function render() {
  const metrics = await report("metrics");
  if (!metrics.length) {
    const advice = ["Add one to the settings, and run ", html("code", {}, "etl load"), "."];
    return html("section.card", {}, empty("No metric is loaded yet", advice));
  }
  const scope = await currentScope(metrics);
  const loads = { source: scope.metric.metric, extent: scope.range.extent };
  const [warnings, totals] = await Promise.all([
    loadWarnings("metrics", loads),
    totalsOf(scope.query),
  ]);
  const top = [toolbar(scope, metrics), warnings, notices(scope)];
  if (!totals.some(({ events }) => events)) {
    const zero = scope.days.some(isCounted) && [zeroTile(), freshnessTile("metrics", loads)];
    return [top, zero, html("section.card", {}, emptyState(scope))];
  }
  const hasValues = totals.some(({ total }) => total != null);
  const measures = hasValues ? Object.keys(MEASURES) : ["events"];
  const [chart, periods] = trendCards(scope, measures, totals);
  return [
    top,
    tiles(scope, measures),
    freshnessTile("metrics", loads),
    splitBar(scope),
    chart,
    totalsCard(scope, measures, totals),
    periods,
  ];
}

const zeroTile = () =>
  card({ id: "events", title: "Events", size: "tile", content: () => figure("0") });

function notices({ range, days }) {
  const begins = days.length > 0 && days[0].day > range.from;
  const lines = [begins && `Records begin on ${formatDay(days[0].day)}.`, ...doubts(days)];
  const earlier = days.filter((day) => day.earlier_definition);
  return [
    lines.some(Boolean) && notice("info", lines.filter(Boolean).join(" ")),
    earlier.length > 0 &&
      notice(
        "warning",
        `Figures of ${formatRange({ from: earlier[0].day, to: earlier.at(-1).day })} are from an `,
        "earlier definition of this metric. The totals include them.",
      ),
  ];
}

function emptyState({ range, days, isNarrowed, noFilters }) {
  const { first_stored_day: from, last_stored_day: to } = range.extent;
  if (!from) return empty("This metric has no events yet", "Its query has returned no rows.");
  const link = (changes, text) => html("a.button", { href: href(changes) }, text);
  const everything = link({ range: "all", from: null, to: null }, "Show every stored day");
  if (!days.some(isCounted)) {
    const advice = `Nothing is known of these days. Records cover ${formatRange({ from, to })}.`;
    return empty("No records in this range", advice, everything);
  }
  const advice = isNarrowed ? "Remove a filter, or choose a longer range." : "Choose a longer one.";
  const action = isNarrowed ? link(noFilters, "Clear the filters") : everything;
  return empty("No events in this range", advice, action);
}
