// The "Can we use it?" tab: web features, weighed by people's views.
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
import { soonCard } from "./forecast.js";
import { obstaclesCard } from "./obstacles.js";
import { crossedCard, headlines, nextCard } from "./overview.js";
import { describe, nameOf, question } from "./question.js";
import { whoCard } from "./segments.js";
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
  // The question's panel is on the page already: a press or a newer drawing may have it.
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
  scope.unit === VIEWS && [crossedCard(scope), soonCard(scope)],
  baselineCard(scope),
  scope.unit === VIEWS && [nextCard(scope), toolsCard(scope)],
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
  // The server's reading, in which code is an id, and an id that was split is several.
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
    whoCard(scope),
    features.length > 1 && eachFeatureCard(scope),
    scope.unit === VIEWS && trendCard(scope),
    obstaclesCard(scope),
    baselineCard(scope),
    scope.unit === VIEWS && toolsCard(scope),
  ];
}
