// The cards for dropping the filtered browsers: their share, its forecast, and the features gained.
import { shareLine } from "../../charts/share-line.js";
import { report } from "../../kit/api.js";
import { card, empty, footnotes, hint } from "../../kit/card.js";
import { PALETTE } from "../../kit/colours.js";
import { segments } from "../../kit/controls.js";
import { rangeCaption } from "../../kit/coverage.js";
import { d3 } from "../../kit/d3.js";
import { formatDay } from "../../kit/dates.js";
import { periodsOf } from "../../kit/days.js";
import { html } from "../../kit/dom.js";
import { downloads } from "../../kit/download.js";
import { forecastLine, method, panelNote } from "../../kit/forecast.js";
import { amount, count, counted, percent } from "../../kit/format.js";
import { periodChoice } from "../../kit/range.js";
import { param } from "../../kit/state.js";
import { foldedTail, table } from "../../kit/table.js";
import { PEOPLE } from "../../kit/unit.js";
import { currentThreshold, DEFAULT_MINIMUM } from "../support/threshold.js";
import { NO_FILTERS } from "./scope.js";

// Weekends move the share more than a slow trend does, so longer ranges go by week.
const MOST_DAYS = 45;
const ROWS = 5;

export function droppingCards(scope, days) {
  const { bots, people, ...rule } = scope.query;
  const subject = scope.narrowed.map(({ label }) => label).join(" and ");
  const own = { ...scope, days, rule, subject };
  return [shareCard(own), unlockedCard(own)];
}

/** Buttons for the `offered` percentages, and for the URL's `value` if it is not among them. */
function percentages({ name, label, offered, value }) {
  const all = d3.sort(new Set([...offered, value]), Number);
  // The keys end in % to keep their order, since an object lists integer keys first.
  const options = Object.fromEntries(all.map((each) => [`${each}%`, `${each}%`]));
  const changes = (chosen) => ({ [name]: chosen.slice(0, -1) });
  return html(
    "div.labelled",
    {},
    html("span", { "aria-hidden": "true" }, label),
    segments({ label, options, value: `${value}%`, changes }),
  );
}

function shareCard(scope) {
  const { rule, subject, range, unit } = scope;
  const below = (param("below") ?? "1").replace(/%$/, "");
  const offered = ["0.1", "0.5", "1", "2", "5"];
  return card({
    id: "dropping",
    title: `${subject} among all ${unit.id}`,
    subtitle: rangeCaption(range),
    controls: percentages({ name: "below", label: "Forecast for under", offered, value: below }),
    async content(box) {
      const [row] = await report("dropping", { ...rule, below });
      if (!row.total) return empty("No views in this range", "Choose other days.");
      const trend = await (unit === PEOPLE ? peopleTrend : viewsTrend)(scope, row);
      const chart =
        trend.periods.length > 0 &&
        shareLine({
          ...trend,
          line: { label: subject, colour: PALETTE.vermilion },
          width: box.width,
          label: `The share of all ${unit.id} by ${trend.by}`,
          describe: ({ counts }) => (counts ? tooltipRows(counts, subject, unit) : []),
        });
      return [
        html("p.verdict", {}, html("span", {}, shares(row), " ", lastSeen(row))),
        forecastLine(row, `under ${row.below}% of views`),
        chart,
        footnotes(
          [
            `${count(row.views)} of ${counted(row.total, "view")} by people${row.total_people ? `, and ${amount(row.people)} of ${PEOPLE.counted(row.total_people)}` : ""}.`,
            row.unknown_views > 0 &&
              `It may also have up to ${counted(row.unknown_views, "view")} whose strings do not tell.`,
            row.expected && (trend.forecast ? panelNote(row, range) : method(range)),
            row.expected &&
              "One browser is hard to foretell, so go by the range, not by one month.",
            "The axis is fitted to the figures, and need not start at zero.",
          ].filter(Boolean),
        ),
        downloads({
          name: `share of all by ${trend.by}`,
          about: unit === PEOPLE ? { ...scope.about, range: null, days: [] } : scope.about,
          label: "the share of all",
          chart,
          records: trend.periods.map(({ from, to, state, counts }) => ({
            from,
            to,
            state,
            [unit.id]: counts?.[unit.id] ?? null,
            total: counts?.total ?? null,
            share: counts?.share ?? null,
          })),
        }),
      ];
    },
  });
}

const shares = ({ share, total_people, people_share }) => [
  html("strong", {}, percent(share)),
  " of all views",
  total_people > 0 && [" and ", html("strong", {}, percent(people_share)), " of all people"],
  ".",
];

const lastSeen = ({ last_seen }) =>
  last_seen ? `Last seen on ${formatDay(last_seen)}.` : "Not seen up to the end of the range.";

const withCounts = (periods, rows) => {
  const rowOf = d3.index(rows, (row) => row.period_start);
  return periods.map((period) => {
    const counts = rowOf.get(period.start);
    return { ...period, counts, values: counts ? { share: counts.share } : null };
  });
};

async function viewsTrend({ days, rule }, row) {
  const { by } = periodChoice(days, MOST_DAYS);
  return {
    by,
    periods: withCounts(periodsOf(days, by), await report("dropping-trend", { ...rule, by })),
    limit: { label: `${row.below}% of views`, share: row.below },
    forecast: row.expected && row,
  };
}

/** No day or week has a count of people, so this plots every month up to the range's end. */
async function peopleTrend({ offered, range, rule }) {
  const months = offered.filter(({ isMonth, from }) => isMonth && from <= range.to).reverse();
  const periods = months.map(({ from, to, isWhole, isOpen }) => ({
    start: from,
    from,
    to,
    label: formatDay(from, "%B %Y"),
    state: !isWhole ? "partial" : isOpen ? "open" : "complete",
  }));
  const asked = { ...rule, from: months[0]?.from, by: "month", people: true };
  const rows = months.length ? await report("dropping-trend", asked) : [];
  return { by: "month", periods: withCounts(periods, rows) };
}

const tooltipRows = (counts, subject, unit) => [
  {
    label: subject,
    colour: PALETTE.vermilion,
    values: [amount(counts[unit.id]), percent(counts.share)],
  },
  { label: `All ${unit.id}`, values: [amount(counts.total), "100%"] },
];

function unlockedCard({ rule, subject, range, about }) {
  const value = (param("min") ?? String(DEFAULT_MINIMUM)).replace(/%$/, "");
  const offered = ["90", "95", "98", "99"];
  return card({
    id: "unlocked",
    title: `What dropping ${subject} would unlock`,
    subtitle: rangeCaption(range),
    controls: percentages({ name: "min", label: "Threshold", offered, value }),
    async content() {
      const threshold = currentThreshold();
      const rows = await report("dropping-features", { ...rule, min: threshold.minimum });
      const reach = `reach ${threshold.text} of the views that remain`;
      if (!rows.length) return html("p", {}, `No more features would ${reach}.`);
      const { kept, toggle } = foldedTail("unlocked_tail", rows, ROWS);
      const share = (key, label, meets) => ({
        key,
        label,
        isNumber: true,
        cell: (row) => threshold.write(row[key], meets),
      });
      const columns = [
        { key: "name", label: "Feature" },
        {
          key: "baseline_low_date",
          label: "Baseline",
          cell: (row) => row.baseline_low_date?.slice(0, 4) ?? "–",
        },
        share("supported_share", "With it", false),
        share("remaining_share", "Without it", true),
      ];
      return [
        html(
          "p.outlook",
          {},
          html("strong", {}, counted(rows.length, "feature")),
          ` would ${reach}.`,
        ),
        table({
          id: "unlocked",
          label: "The unlocked features",
          columns,
          rows: kept,
          sort: "-baseline_low_date",
          filter: ({ feature }) => ({ ...NO_FILTERS, tab: "support", feature }),
        }),
        toggle,
        footnotes([["The newest come first.", hint("Click a feature for its verdict.")]]),
        downloads({
          name: "unlocked features",
          about: { ...about, unit: "views" },
          only: [`threshold ${threshold.text}`],
          label: "the unlocked features",
          records: rows,
        }),
      ];
    },
  });
}
