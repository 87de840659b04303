// The range's totals against the period before: as tiles and as a table of series.
import { report } from "../../kit/api.js";
import { card, figure, footnotes } from "../../kit/card.js";
import { against } from "../../kit/comparison.js";
import { lengthOf } from "../../kit/dates.js";
import { html } from "../../kit/dom.js";
import { downloads } from "../../kit/download.js";
import { change, count, listed } from "../../kit/format.js";
import { table } from "../../kit/table.js";
import { flat, measureColumns, shown, sortable } from "./figures.js";

const MOST_ROWS = 500;
const MOST_IN_A_TILE = 4;

/** Fetches one extra row, to tell whether there are more than are shown. */
export const totalsOf = (query) => report("metric-totals", { ...query, top: MOST_ROWS + 1 });

const basis = ({ range }, [row]) =>
  row.compared_days
    ? `Change is against ${against(row, lengthOf(range))}`
    : "No comparison: too few days are complete and alike in both periods";

/** A tile has a line for each series that cannot be added to another. */
export function tiles(scope, measures) {
  const query = { ...scope.query, sum_over: ["subject", ...scope.metric.additive] };
  const tile = (measure, title) =>
    card({
      id: measure,
      title,
      size: "tile",
      async content() {
        const rows = await totalsOf(query);
        // A count of events reads "12 in EUR", since "12 EUR" would look like an amount.
        const labelOf = (row) => `${measure === "events" ? "in " : ""}${scope.labelOf(row, false)}`;
        const changeOf = (row) =>
          row[`${measure}_change`] != null && [" ", change(row[`${measure}_change`], "%")];
        const [first, ...others] = rows.slice(0, MOST_IN_A_TILE);
        const unit =
          scope.labelOf(first, false) !== "All" && html("small", {}, ` ${labelOf(first)}`);
        const more = rows.length > MOST_IN_A_TILE && "More are in the table below";
        return figure(
          [shown(first, measure), unit],
          changeOf(first),
          ...others.map((row) => [
            html("strong", {}, shown(row, measure)),
            ` ${labelOf(row)}`,
            changeOf(row),
          ]),
          more,
          measure === measures[0] && basis(scope, rows),
        );
      },
    });
  const titles = { total: "Total", events: "Events", average: "Average" };
  return measures.filter((key) => key in titles).map((key) => tile(key, titles[key]));
}

export function totalsCard(scope, measures, totals) {
  const line = (row) => ({ ...sortable(row), label: scope.labelOf(row) });
  const rows = totals.slice(0, MOST_ROWS).map(line);
  const changeColumn = (measure) => ({
    key: `${measure}_change`,
    label: `Change in ${measure}`,
    isNumber: true,
    cell: (row) => change(row[`${measure}_change`], "%"),
  });
  const isCompared = (key) => totals[0].compared_days && `${key}_change` in totals[0];
  const columns = measureColumns(measures).flatMap((column) =>
    isCompared(column.key) ? [column, changeColumn(column.key)] : column,
  );
  const notes = [
    `${basis(scope, totals)}.`,
    scope.apart.length > 0 && `Values are never added across ${listed(scope.apart)}.`,
    totals.length > MOST_ROWS &&
      `These are the ${count(MOST_ROWS)} with the most events. The downloads have all.`,
  ];
  return card({
    id: "series",
    title: "Totals",
    subtitle: scope.caption,
    content: () => [
      table({
        id: "series",
        label: "Totals by series",
        columns: [{ key: "label", label: "Series" }, ...columns],
        rows,
        sort: "-events",
      }),
      footnotes(notes.filter(Boolean)),
      downloads({
        name: "totals",
        about: scope.about,
        label: "the totals",
        records: async () => (await report("metric-totals", scope.query)).map(line),
        shape: ({ exact }) => flat(exact),
      }),
    ],
  });
}
