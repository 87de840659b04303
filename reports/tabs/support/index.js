// The "Can we use it?" tab: how many views or people support each web feature.
import { report } from "../../kit/api.js";
import { failure } from "../../kit/card.js";
import { dayNotice, noViews } from "../../kit/coverage.js";
import { dayStates, sinceFirstStored } from "../../kit/days.js";
import { html } from "../../kit/dom.js";
import { listed } from "../../kit/format.js";
import { freshnessTile, loadWarnings } from "../../kit/freshness.js";
import { leftOutNote } from "../../kit/left-out.js";
import { released } from "../../kit/press.js";
import { copyLink } from "../../kit/range.js";
import { params } from "../../kit/state.js";
import {
  currentMeasure,
  measureControls,
  noPeople,
  PEOPLE,
  peopleNotice,
  VIEWS,
} from "../../kit/unit.js";
import { baselineCard } from "./baseline.js";
import { upcomingCard } from "./forecast.js";
import { obstaclesCard } from "./obstacles.js";
import { belowThresholdCard, crossedCard, headlines } from "./overview.js";
import { describe, nameOf, question } from "./question.js";
import { affectedSegmentsCard } from "./segments.js";
import { currentThreshold } from "./threshold.js";
import { toolsCard } from "./tools.js";
import { trendCard } from "./trend.js";
import { eachFeatureCard, notUnderstood, verdictCard } from "./verdict.js";

export async function render(isLatest) {
  const [threshold, texts] = [currentThreshold(), params("feature")];
  const measure = await currentMeasure();
  const { range, unit } = measure;
  const isUncounted = unit === PEOPLE && !measure.people;
  const { from, to, source, segment } = range;
  const views = { from, to, source, segment };
  const [allDays, warnings, [totals], asked] = await Promise.all([
    dayStates(range),
    loadWarnings("usage", range),
    report("totals", views),
    Promise.all(texts.map(describe)),
  ]);
  const days = sinceFirstStored(allDays, range.extent);
  const scope = {
    ...measure,
    days,
    views,
    // For the reports that can be read by people.
    counting: { ...views, people: unit === PEOPLE },
    threshold,
  };
  let content;
  if (isUncounted) content = noPeople(measure);
  else if (!totals?.people_views) content = html("section.card", {}, noViews(range, days));
  else content = texts.length ? await answer(scope, texts) : overview(scope);
  // `question` changes a panel that is already attached, so a stale render must stop here.
  await released();
  if (!isLatest()) return null;
  return [
    html("div.toolbar", {}, measureControls(measure), html("span.spacer"), copyLink(range)),
    question({ asked, threshold, unit }),
    warnings,
    dayNotice(range, days),
    !isUncounted && peopleNotice(measure, days),
    content,
    leftOutNote(totals),
  ];
}

const overview = (scope) => [
  headlines(scope),
  freshnessTile("usage", scope.range),
  scope.unit === VIEWS && [crossedCard(scope), upcomingCard(scope)],
  baselineCard(scope),
  scope.unit === VIEWS && [belowThresholdCard(scope), toolsCard(scope)],
];

async function answer(general, texts) {
  const ask = (feature) => report("support", { ...general.counting, feature });
  let counts;
  try {
    [counts] = await ask(texts);
  } catch (error) {
    const text = error.status === 400 && texts.find((each) => error.message.includes(`"${each}"`));
    return text ? notUnderstood(text, error) : html("section.card", {}, failure(error));
  }
  // The ids as the server resolved them: code becomes an id, and a split feature several.
  const ids = counts.features.split(" ");
  const features = await Promise.all(ids.map(describe));
  const scope = {
    ...general,
    counts,
    features,
    query: { ...general.counting, feature: ids },
    subject: listed(features.map(nameOf)),
  };
  return [
    verdictCard(scope),
    affectedSegmentsCard(scope),
    features.length > 1 && eachFeatureCard(scope),
    scope.unit === VIEWS && trendCard(scope),
    obstaclesCard(scope),
    baselineCard(scope),
    scope.unit === VIEWS && toolsCard(scope),
  ];
}
