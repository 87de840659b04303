// The trend's card: views or shares over time, by family or version.
import { timeChart } from "../../charts/time.js";
import { report } from "../../kit/api.js";
import { card, footnotes } from "../../kit/card.js";
import { colourOf, versionColour } from "../../kit/colours.js";
import { segments } from "../../kit/controls.js";
import { d3 } from "../../kit/d3.js";
import { countOfNone, periodsOf } from "../../kit/days.js";
import { downloads } from "../../kit/download.js";
import { count, percent, shareOf } from "../../kit/format.js";
import { periodChoice } from "../../kit/range.js";
import { choice, listOf } from "../../kit/state.js";
import {
  compareVersions,
  explanations,
  fold,
  isPinned,
  isUnknown,
  keyOf,
  LEADING,
  labelOf,
  shortLabelOf,
  summed,
  totalOf,
  viewsBy,
} from "./dimensions.js";
import { detailChoice } from "./scope.js";

const TOOLTIP_ROWS = 10;

export function trendCard(scope, days) {
  const { dimension, query } = scope;
  const { by, control: periodControl } = periodChoice(days);
  // Filtered down to one name, its share would be 100% on every day.
  const isOneName = isPinned(dimension, query) || listOf(query[dimension.id]).length === 1;
  const measure = choice("measure", ["share", "views"], isOneName ? "views" : "share");
  const isShare = measure === "share";
  const { versions, control } = detailChoice(scope, "bands", "Bands of the trend", "versions");
  const title = `${isShare ? "Share of views" : "Views"} by ${by}`;
  return card({
    id: "trend",
    title,
    subtitle: scope.caption,
    controls: [
      control,
      segments({
        label: "Measure",
        options: { share: "Share", views: "Views" },
        value: measure,
        changes: (chosen) => ({ measure: chosen }),
      }),
      periodControl,
    ],
    async content(box) {
      const top = await leadingCount(dimension, query);
      const rows = await report("trend", {
        ...query,
        of: dimension.id,
        by,
        versions,
        top,
      });
      const rowsOf = d3.group(rows, (row) => row.period_start);
      const periods = periodsOf(days, by).map((period) => {
        const own = rowsOf.get(period.start) ?? [];
        const values = new Map(own.map((row) => [keyOf(row), isShare ? row.share : row.views]));
        // Only a complete period without views is a true zero, and it has no shares.
        const isDrawn = own.length > 0 || (period.state === "complete" && !isShare);
        return { ...period, rows: own, values: isDrawn ? values : null };
      });
      const { series, families } = seriesOf(dimension, rows);
      const byKey = d3.index(series, ({ key }) => key);
      const chart = timeChart({
        periods,
        series,
        key: families,
        by,
        isShare,
        width: box.width,
        label: title,
        describe: (period) => tooltipRows(period, byKey),
      });
      return [
        chart,
        footnotes([
          ...(versions ? ["Each band is a version; newer ones lie above older ones."] : []),
          ...explanations(series),
        ]),
        downloads({
          name: `${dimension.report} by ${by}`,
          about: scope.about,
          label: "the trend",
          chart,
          records: periods.flatMap((period) => records(period, byKey)),
        }),
      ];
    },
  });
}

/** The `top` that keeps the same names as the other cards, which do not rank Unknown. */
async function leadingCount(dimension, query) {
  const [kept] = fold(await viewsBy(dimension, query), LEADING);
  return Math.max(1, kept.findLastIndex(({ name }) => !isUnknown(name)) + 1);
}

/** The largest family is at the bottom and Other on top; within a family, versions rise. */
function seriesOf(dimension, rows) {
  const names = summed(rows.map(({ name, views }) => ({ name, views })))
    .map(({ name }) => name)
    .sort((a, b) => (a == null) - (b == null));
  const series = summed(rows)
    .sort(
      (a, b) =>
        names.indexOf(a.name) - names.indexOf(b.name) || compareVersions(a.version, b.version),
    )
    .map((row) => {
      const isRemainder = row.is_rest && row.name != null && !isUnknown(row.name);
      const label = `${labelOf(dimension, row)}${isRemainder ? ", other versions" : ""}`;
      return {
        ...row,
        key: keyOf(row),
        label,
        short: isRemainder ? label : shortLabelOf(dimension, row),
        colour: versionColour(row.name, row.version),
      };
    });
  const families = names.map((name) => ({
    label: labelOf(dimension, { name }),
    colour: colourOf(name),
  }));
  return { series, families };
}

function tooltipRows(period, series) {
  const total = totalOf(period.rows);
  if (!total) return period.state === "complete" ? [{ label: "No views", values: [] }] : [];
  const line = (views) => [count(views), percent(shareOf(views, total))];
  const largest = d3.sort(
    period.rows,
    (row) => row.name == null,
    (row) => -row.views,
  );
  const rest = largest.length > TOOLTIP_ROWS ? largest.splice(TOOLTIP_ROWS - 1) : [];
  return [
    ...largest.map((row) => ({ ...series.get(keyOf(row)), values: line(row.views) })),
    ...(rest.length ? [{ label: "All the rest", values: line(totalOf(rest)) }] : []),
    { label: "Total", values: line(total) },
  ];
}

/** A period without views has a row too, which is empty unless it is complete. */
function records(period, series) {
  const { from, to, state, rows } = period;
  if (!rows.length) {
    return [{ from, to, state, name: null, views: countOfNone(period), share: null }];
  }
  return rows.map((row) => {
    const { views, share } = row;
    return { from, to, state, name: series.get(keyOf(row)).label, views, share };
  });
}
