// The usage tab: which browsers, systems and devices the views come from.
import { report } from "../../kit/api.js";
import { empty } from "../../kit/card.js";
import { dayNotice, noViews } from "../../kit/coverage.js";
import { dayStates, isCounted, sinceFirstStored } from "../../kit/days.js";
import { html } from "../../kit/dom.js";
import { freshnessTile, loadWarnings } from "../../kit/freshness.js";
import { loaded } from "../../kit/lazy.js";
import { leftOutNote } from "../../kit/left-out.js";
import { href } from "../../kit/state.js";
import { noPeople, PEOPLE, peopleNotice } from "../../kit/unit.js";
import { bubblesCard } from "./bubbles.js";
import { viewsBy } from "./dimensions.js";
import { headlines } from "./headlines.js";
import { hintsNote } from "./hints.js";
import { matrixCard } from "./matrix.js";
import { monthsCard } from "./months.js";
import { rankingCard } from "./ranking.js";
import { ruleForm } from "./rule-form.js";
import { currentScope, dimensionBar, NO_FILTERS, toolbar } from "./scope.js";
import { segmentsCard } from "./segments.js";
import { trendCard } from "./trend.js";

export async function render() {
  const scope = await currentScope();
  const { range } = scope;
  if (scope.unit === PEOPLE && !scope.people) return [toolbar(scope), noPeople(scope)];
  const { bots, people, ...options } = scope.query;
  const [allDays, warnings, rows, [totals], [hints], droppingModule] = await Promise.all([
    dayStates(range),
    loadWarnings("usage", range),
    viewsBy(scope.dimension, scope.query),
    report("totals", options),
    report("hints", { ...options, bots }),
    // Support is judged on people's views alone, so these cards do not apply with bots.
    scope.narrowed.length && !bots ? loaded(import("./dropping.js")) : null,
  ]);
  const days = sinceFirstStored(allDays, range.extent);
  const top = [toolbar(scope), warnings, dayNotice(range, days), peopleNotice(scope, days)];
  const leftOut = !bots && leftOutNote(totals);
  const dropping = droppingModule?.droppingCards(scope, days);
  if (!rows.length)
    return [top, html("section.card", {}, emptyState(scope, days)), dropping, leftOut];
  return [
    top,
    headlines(scope, days),
    freshnessTile("usage", range),
    dropping,
    dimensionBar(scope, ruleForm(scope)),
    bubblesCard(scope),
    rankingCard(scope),
    people ? monthsCard(scope) : trendCard(scope, days),
    segmentsCard(scope),
    matrixCard(scope),
    hintsNote(hints),
    leftOut,
  ];
}

function emptyState({ range, unit, narrowed, query }, days) {
  if (narrowed.length && days.some(isCounted)) {
    const clear = html("a.button", { href: href(NO_FILTERS) }, "Clear the filters");
    return empty(`No ${unit.id} match`, "Remove a filter, or choose a longer range.", clear);
  }
  return noViews(range, days, query.bots ? "No views in this range" : undefined);
}
