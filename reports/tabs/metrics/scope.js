// Which figures the metrics tab is about, as the URL says, and the controls that choose them.
import { ReportError, report } from "../../kit/api.js";
import { menu, segments } from "../../kit/controls.js";
import { d3 } from "../../kit/d3.js";
import { formatRange } from "../../kit/dates.js";
import { everyDay, sinceFirstStored } from "../../kit/days.js";
import { html } from "../../kit/dom.js";
import { count } from "../../kit/format.js";
import { copyLink, currentRange, rangeControls } from "../../kit/range.js";
import { choice, go, param } from "../../kit/state.js";

const NOT_SET = "(not set)";
const EARLIER = {
  brief: "earlier definition",
  sentence: "Some figures are from an earlier definition of the metric.",
};
const filterName = (column) => (column === "subject" ? column : `only_${column}`);

export async function currentScope(metrics) {
  const name = param("metric") ?? metrics[0].metric;
  const metric = metrics.find((each) => each.metric === name);
  if (!metric) throw new ReportError(`No metric “${name}” is loaded.`, 400);
  const range = await currentRange("metric-extent", { name, source: null });
  const days = { name, from: range.from, to: range.to };
  const [ledger, choices] = await Promise.all([
    report("metric-days", days),
    report("metric-choices", days),
  ]);
  const valuesOf = (column) => choices.filter((row) => row.name === column).map((row) => row.value);
  const hasSubjects = param("subject") || valuesOf("subject").some((value) => value !== NOT_SET);
  const columns = [...(hasSubjects ? ["subject"] : []), ...metric.breakdowns].map((column) => ({
    column,
    values: valuesOf(column),
    distinct: choices.find((row) => row.name === column)?.distinct_values,
    chosen: param(filterName(column)),
    adds: column === "subject" || metric.additive.includes(column),
  }));
  const namesOf = (test) => columns.filter(test).map(({ column }) => column);
  const splits = namesOf(({ adds, chosen }) => adds && !chosen);
  const split = choice("split", splits, null);
  const apart = namesOf(({ adds }) => !adds);
  const narrowed = columns.filter(({ chosen }) => chosen);
  const only = narrowed.map(({ column, chosen }) => `${column} ${chosen} only`);
  const allDays = everyDay(ledger, range);
  const warnings = allDays.some((day) => day.earlier_definition) ? [EARLIER] : [];
  return {
    metric,
    range,
    columns,
    splits,
    split,
    apart,
    isNarrowed: narrowed.length > 0,
    noFilters: Object.fromEntries(columns.map(({ column }) => [filterName(column), null])),
    days: sinceFirstStored(allDays, range.extent),
    query: {
      ...days,
      raw: true,
      labels: true,
      subject: param("subject"),
      where: narrowed
        .filter(({ column }) => column !== "subject")
        .map(({ column, chosen }) => `${column}=${chosen}`),
      sum_over: ["subject", ...metric.additive].filter((column) => column !== split),
    },
    caption: [name, formatRange(range), ...only].join(" · "),
    about: { range, days: allDays, unit: `metric ${name}`, filters: only, warnings },
    keyOf: ({ subject, breakdown }) => JSON.stringify([subject, breakdown]),
    labelOf({ subject, breakdown }, isSplit = true) {
      const parts = [
        ...(isSplit && split === "subject" ? [subject] : []),
        ...Object.entries(breakdown)
          .filter(([column]) => column === split || !metric.additive.includes(column))
          .map(([, value]) => value),
      ];
      // An earlier definition may lack a breakdown.
      const lacking = apart.filter((column) => !(column in breakdown)).map((each) => `any ${each}`);
      return [...parts, ...lacking].join(" · ") || "All";
    },
  };
}

export function toolbar({ metric, range, columns, noFilters }, metrics) {
  const onchange = ({ target }) =>
    go({ ...noFilters, split: null, measure: null, metric: target.value });
  const option = ({ metric: name, retired_at }) =>
    html(
      "option",
      { value: name, selected: name === metric.metric },
      retired_at ? `${name} (retired)` : name,
    );
  const filter = ({ column, values, distinct, chosen }) =>
    menu({
      label: column,
      name: filterName(column),
      all: `Every ${column}${distinct > values.length ? ` (the busiest ${count(values.length)} of ${count(distinct)} are listed)` : ""}`,
      options: d3.sort(new Set([...values, ...(chosen ? [chosen] : [])])),
      value: chosen,
    });
  const metricMenu = { "aria-label": "Metric", "data-key": "metric", onchange };
  return [
    html("div.toolbar", {}, rangeControls(range), html("span.spacer"), copyLink(range)),
    html("div.toolbar", {}, html("select", metricMenu, metrics.map(option)), columns.map(filter)),
  ];
}

/** Offers only the additive breakdowns, since the others are always shown separately. */
export const splitBar = ({ splits, split }) =>
  splits.length > 0 &&
  html(
    "div.section-bar",
    {},
    html("span", {}, "Break down by"),
    segments({
      label: "Break down by",
      options: Object.fromEntries([["", "nothing"], ...splits.map((column) => [column, column])]),
      value: split ?? "",
      changes: (column) => ({ split: column || null }),
    }),
  );
