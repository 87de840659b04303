// The trend's card: failures over time, by their reason.
import { timeChart } from "../../charts/time.js";
import { report } from "../../kit/api.js";
import { card } from "../../kit/card.js";
import { PALETTE } from "../../kit/colours.js";
import { segments } from "../../kit/controls.js";
import { d3 } from "../../kit/d3.js";
import { periodsOf, sinceFirstStored } from "../../kit/days.js";
import { downloads } from "../../kit/download.js";
import { count, percent, shareOf } from "../../kit/format.js";
import { periodChoice } from "../../kit/range.js";
import { choice } from "../../kit/state.js";

const REASONS = [
  { key: "wrong_content", label: "Wrong content", colour: PALETTE.wine },
  { key: "timeouts", label: "Time-out", colour: PALETTE.amber },
  { key: "network_errors", label: "Network failure", colour: PALETTE.indigo },
  { key: "wrong_status", label: "Wrong status", colour: PALETTE.pink },
  { key: "other", label: "Another reason", colour: PALETTE.slate },
];
const SUCCESSES = { key: "successes", label: "Successes", colour: PALETTE.grey };
const MEASURES = { rate: "Failure rate", failures: "Failures", hits: "Hits" };

export function trendCard(scope) {
  const { range, query, hasRate, about } = scope;
  const days = sinceFirstStored(about.days, range.extent);
  const { by, control } = periodChoice(days);
  const measure = hasRate ? choice("trend", Object.keys(MEASURES)) : "failures";
  const title = `${MEASURES[measure]} by ${by}`;
  return card({
    id: "trend",
    title,
    subtitle: scope.caption,
    controls: [
      hasRate &&
        segments({
          label: "Measure",
          options: MEASURES,
          value: measure,
          changes: (trend) => ({ trend }),
        }),
      control,
    ],
    async content(box) {
      const records = await report("reach", { ...query, by, combined: true, reasons: true });
      const rows = records.map((row) => ({
        ...row,
        successes: row.hits - row.failures,
        other: row.failures - d3.sum(REASONS, ({ key }) => row[key]),
      }));
      const series = [
        ...REASONS.filter(({ key }) => rows.some((row) => row[key])),
        ...(measure === "hits" ? [SUCCESSES] : []),
      ];
      const rowOf = d3.index(rows, (row) => row.period_start);
      const heightOf = (row, key) => (measure === "rate" ? shareOf(row[key], row.hits) : row[key]);
      const periods = periodsOf(days, by).map((period) => {
        // No report may mean that the collector was down, so it is a gap and not a zero.
        const row = rowOf.get(period.start);
        const values = row ? new Map(series.map(({ key }) => [key, heightOf(row, key)])) : null;
        return { ...period, row, values };
      });
      const chart = timeChart({
        periods,
        series,
        by,
        isShare: measure === "rate",
        isWhole: false,
        width: box.width,
        label: title,
        describe: ({ row }) => tooltipRows(row, series, hasRate),
      });
      // A period without reports has a row too, with no figures.
      const shape = ({ start, state }) => ({
        period_start: start,
        ...records.find((row) => row.period_start === start),
        state: rowOf.has(start) ? state : "unreported",
      });
      const downloadOptions = { name: `reach by ${by}`, about, label: "the trend" };
      return [chart, downloads({ ...downloadOptions, chart, records: periods, shape })];
    },
  });
}

function tooltipRows(row, series, hasRate) {
  if (!row) return [{ label: "No reports", values: [] }];
  const line = (part) => [count(part), ...(hasRate ? [percent(shareOf(part, row.hits))] : [])];
  return [
    ...series.map((each) => ({ ...each, values: line(row[each.key]) })),
    { label: "All failures", values: line(row.failures) },
    ...(hasRate ? [{ label: "All hits", values: [count(row.hits)] }] : []),
  ];
}
