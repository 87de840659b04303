// The metric over time: a line for each series, and the same figures as a table.
import { lineChart } from "../../charts/lines.js";
import { report } from "../../kit/api.js";
import { card, footnotes } from "../../kit/card.js";
import { PALETTE } from "../../kit/colours.js";
import { segments } from "../../kit/controls.js";
import { d3 } from "../../kit/d3.js";
import { periodsOf } from "../../kit/days.js";
import { downloads } from "../../kit/download.js";
import { periodChoice } from "../../kit/range.js";
import { choice, param } from "../../kit/state.js";
import { foldedTail, table } from "../../kit/table.js";
import { flat, MEASURES, measureColumns, shown, sortable } from "./figures.js";

const MOST_LINES = 8;
const SHOWN_ROWS = 100;
const COLOURS = Object.values(PALETTE);
const SHORT = { minimum: "Min", maximum: "Max" };
const REMARKS = {
  open: "Still open",
  partial: "Partial",
  missing: "Missing",
  unloaded: "Not loaded",
};

export function trendCards(scope, measures, totals) {
  const { by, control } = periodChoice(scope.days);
  const measure = choice("measure", measures);
  const series = totals
    .filter(({ events }) => events)
    .slice(0, MOST_LINES)
    .map((row, index) => ({
      key: scope.keyOf(row),
      label: scope.labelOf(row),
      colour: COLOURS[index],
    }));
  const query = { ...scope.query, by };
  const periods = () => periodsWithRows(scope, query, series);
  const isShort = totals.filter(({ events }) => events).length > MOST_LINES;
  const notes = isShort
    ? [`These are the ${MOST_LINES} series with the most events. CSV and JSON have all.`]
    : [];
  const downloadOptions = {
    name: `figures by ${by}`,
    about: scope.about,
    // Downloads have every series, with the keys that the table sorts by.
    records: async () =>
      (await report("metric", query)).map((row) => ({
        ...sortable(row),
        start: row.period_start,
        label: row.breakdown && scope.labelOf(row),
        remark: REMARKS[row.state] ?? "",
      })),
    shape: ({ exact }) => flat(exact),
  };
  const title = `${MEASURES[measure]} by ${by}`;
  const chartCard = card({
    id: "trend",
    title,
    subtitle: scope.caption,
    controls: [
      measures.length > 1 &&
        segments({
          label: "Measure",
          options: Object.fromEntries(measures.map((key) => [key, SHORT[key] ?? MEASURES[key]])),
          value: measure,
          changes: (chosen) => ({ measure: chosen }),
        }),
      control,
    ],
    async content(box) {
      const drawn = (await periods()).map((period) => ({
        ...period,
        values: new Map(
          period.rows
            .filter((row) => row[measure] != null)
            .map((row) => [row.key, Number(row[measure])]),
        ),
      }));
      const chart = lineChart({
        periods: drawn,
        series,
        by,
        isCount: measure === "events",
        width: box.width,
        label: title,
        describe: ({ rows }) => rows.map((row) => ({ ...row, values: [shown(row, measure)] })),
      });
      return [
        chart,
        footnotes(notes),
        downloads({ ...downloadOptions, label: "the trend", chart }),
      ];
    },
  });
  const tableCard = card({
    id: "periods",
    title: `Figures by ${by}`,
    subtitle: scope.caption,
    content: async () => [
      periodTable(await periods(), measures),
      footnotes(notes),
      downloads({ ...downloadOptions, label: "the figures" }),
    ],
  });
  return [chartCard, tableCard];
}

async function periodsWithRows(scope, query, series) {
  const found = await report("metric", { ...query, top: MOST_LINES });
  const rowsOf = d3.index(
    found.filter(({ events }) => events),
    (row) => row.period_start,
    scope.keyOf,
  );
  const earlier = new Set(found.filter((row) => row.earlier_definition).map((r) => r.period_start));
  return periodsOf(scope.days, query.by).map((period) => {
    const [isComplete, isEarlier] = [period.state === "complete", earlier.has(period.start)];
    // Only a complete period without events is a true zero, and an earlier query had other series.
    const none = isComplete && !isEarlier ? { events: 0, total: "0" } : null;
    const rows = series.flatMap((each) => {
      const figures = rowsOf.get(period.start)?.get(each.key) ?? none;
      return figures ? { ...figures, ...each } : [];
    });
    const remarks = [
      REMARKS[period.state],
      period.isCut && "Cut by the range",
      isEarlier && "Earlier definition",
    ];
    const finalMark = period.isCut ? "cut" : isEarlier ? "earlier" : null;
    return {
      ...period,
      rows,
      mark: isComplete ? finalMark : period.state,
      remark: remarks.filter(Boolean).join(", "),
      note: `${period.note}${isEarlier ? " Has figures of an earlier definition." : ""}`,
    };
  });
}

function periodTable(periods, measures) {
  const rows = periods
    .toReversed()
    .flatMap(({ start, label: period, remark, rows }) =>
      (rows.length ? rows : [{}]).map((row) => ({ ...sortable(row), start, period, remark })),
    );
  // A sort that the user chose must cover every row, so nothing is folded.
  const most = param("periods_sort") ? rows.length : SHOWN_ROWS;
  const { kept, toggle } = foldedTail("periods", rows, most);
  const columns = [
    { key: "start", label: "Period", cell: ({ period }) => period },
    ...(rows.some(({ label }) => label && label !== "All")
      ? [{ key: "label", label: "Series" }]
      : []),
    ...measureColumns(measures),
    ...(rows.some(({ remark }) => remark) ? [{ key: "remark", label: "Note" }] : []),
  ];
  return [
    table({ id: "periods", label: "Figures by period", columns, rows: kept, sort: "-start" }),
    toggle,
  ];
}
