// Views, the leading browser and the mobile share, each against the period before.
import { sparkline } from "../../charts/sparkline.js";
import { stackedBar } from "../../charts/stacked-bar.js";
import { report } from "../../kit/api.js";
import { card, figure } from "../../kit/card.js";
import { colourOf, PALETTE } from "../../kit/colours.js";
import { comparison } from "../../kit/comparison.js";
import { periodsOf } from "../../kit/days.js";
import { amount, change, count, counted, listed, percent, shareOf } from "../../kit/format.js";
import { leftOutBriefly } from "../../kit/left-out.js";
import { suitablePeriod } from "../../kit/range.js";
import { PEOPLE } from "../../kit/unit.js";
import { sharesAgainstBefore } from "./changes.js";
import { DIMENSIONS, fold, isUnknown, keyOf, labelOf, totalOf, viewsBy } from "./dimensions.js";
import { NO_FILTERS } from "./scope.js";

export const headlines = (scope, days) => [
  scope.unit === PEOPLE
    ? tile("people", "People", () => people(scope))
    : tile("views", "Views", (box) => Promise.all([views(scope), history(scope, days, box)])),
  tile("leader", scope.query.browser ? "Leading version" : "Leading browser", (box) =>
    leader(scope, box),
  ),
  tile(
    "mobile",
    `Mobile share of ${scope.narrowed.length ? "filtered " : ""}${scope.unit.id}`,
    (box) => mobile(scope, box),
  ),
];

const tile = (id, title, content) => card({ id, title, size: "tile", content });

const viewsCounter = (bots) => (row) => row.people_views + (bots ? row.bot_views : 0);

async function history({ query }, days, { width }) {
  const { bots, ...options } = query;
  const by = suitablePeriod(days);
  const rows = await report("totals", { ...options, by });
  const values = new Map(rows.map((row) => [row.period_start, viewsCounter(bots)(row)]));
  return sparkline({
    periods: periodsOf(days, by).map((period) => ({ ...period, value: values.get(period.start) })),
    colour: PALETTE.blue,
    width,
    label: `Views by ${by}`,
    describe: ({ value }) => [{ label: counted(value, "view"), values: [] }],
  });
}

async function views({ query, narrowed }) {
  const { bots, ...options } = query;
  const viewsIn = viewsCounter(bots);
  const [[totals], [unfiltered], growthLine] = await Promise.all([
    report("totals", options),
    report("totals", { ...options, ...NO_FILTERS }),
    growth(query),
  ]);
  const bySource = `${leftOutBriefly(totals)} ${bots ? "included" : "left out"}`;
  const ofAll = `${percent(shareOf(viewsIn(totals), viewsIn(unfiltered)))} of all views`;
  return figure(
    count(viewsIn(totals)),
    growthLine,
    narrowed.length > 0 && ofAll,
    (totals.bot_views > 0 || !narrowed.length) && bySource,
  );
}

async function growth(query) {
  const { percent, basis, refusal } = await comparison(query);
  return refusal ?? [change(percent, "%"), ` vs ${basis}`];
}

async function people(scope) {
  const { query, narrowed } = scope;
  const { total, anonymousViews } = scope.people;
  const [rows, growthLine] = await Promise.all([viewsBy(DIMENSIONS.device, query), growth(query)]);
  const now = totalOf(rows);
  return figure(
    amount(now),
    growthLine,
    narrowed.length > 0 && `${percent(shareOf(now, total))} of all people`,
    !narrowed.length &&
      anonymousViews > 0 &&
      `${counted(anonymousViews, "view")} with no user left out`,
  );
}

async function leader(scope, box) {
  const { browser } = DIMENSIONS;
  const versions = Boolean(scope.query.browser);
  const [{ rows, changeOf }, families] = await Promise.all([
    sharesAgainstBefore(scope, browser, versions),
    viewsBy(browser, scope.query),
  ]);
  const known = rows.filter(({ name }) => !isUnknown(name));
  if (!known.length) return figure("–", "No browser was recognised");
  const [first, ...tied] = known.filter(({ views }) => views === known[0].views);
  const whole = scope.narrowed.length ? `the filtered ${scope.unit.id}` : scope.unit.id;
  const share = `${percent(shareOf(first.views, totalOf(rows)))} of ${whole}`;
  const points = changeOf((row) => keyOf(row) === keyOf(first));
  const others = tied.length > 2 ? [`${tied.length} others`] : tied.map((r) => labelOf(browser, r));
  return [
    figure(
      labelOf(browser, first),
      [share, points != null && [" ", change(points, " pts")]],
      tied.length > 0 && `Level with ${listed(others)}`,
    ),
    !versions && bar(browser, families, box),
  ];
}

async function mobile(scope, box) {
  const { rows, changeOf } = await sharesAgainstBefore(scope, DIMENSIONS.device, false);
  const isMobile = ({ name }) => name === "phone" || name === "tablet";
  const points = changeOf(isMobile);
  return [
    figure(percent(shareOf(totalOf(rows.filter(isMobile)), totalOf(rows))), [
      "Phones and tablets",
      points != null && [": ", change(points, " pts")],
    ]),
    bar(DIMENSIONS.device, [...rows.filter(isMobile), ...rows.filter((r) => !isMobile(r))], box),
  ];
}

function bar(dimension, rows, { width }) {
  const [kept, tail] = fold(rows, 5);
  const parts = [...kept, ...(tail.length ? [{ name: null, views: totalOf(tail) }] : [])].map(
    (row) => ({
      label: row.name == null ? "The rest" : labelOf(dimension, row),
      colour: colourOf(row.name),
      value: row.views,
    }),
  );
  return stackedBar({ parts, width, thickness: 7, label: dimension.plural });
}
