// The state of each day in a range, and of the weeks and months that they form.
import { report } from "./api.js";
import { d3 } from "./d3.js";
import {
  addDays,
  daysOf,
  formatDay,
  formatRange,
  lengthOf,
  periodEnd,
  periodStart,
} from "./dates.js";
import { counted } from "./format.js";

const LONGEST_GAP = 366;
const inState = (wanted) => (day) => day.state === wanted && !day.until;
// For each kind of doubtful day: a predicate, a short name and an explanation.
const DOUBTS = [
  [inState("missing"), "missing", "missing, which is not the same as zero"],
  [inState("partial"), "partial", "partial, so counts may be too low"],
  [inState("open"), "open", "still open, so counts may grow"],
  [inState("unloaded"), "not loaded", "not loaded"],
  [inState("unwatched"), "unwatched", "without a count, as nobody was watching"],
  [
    (day) => day.in_requests?.length,
    "in requests",
    "counted in requests, which cannot be compared with page views",
  ],
];

/** Every day of the range as a row of `coverage`. */
export const dayStates = async ({ from, to, source }) =>
  everyDay(await report("coverage", { from, to, source }), { from, to });

/**
 * The ledger's rows, with an "unloaded" entry for each other day of the range. A gap of over a year
 * between stored days becomes one entry, from `day` to `until`, so that a stray row from 1900 does
 * not squeeze the other days out of a chart.
 */
export function everyDay(ledger, { from, to }) {
  const unloaded = (span) => daysOf(span).map((day) => ({ day, state: "unloaded" }));
  if (!ledger.length) return unloaded({ from, to });
  const between = (row, next) => {
    const gap = { from: addDays(row.day, 1), to: next ? addDays(next.day, -1) : to };
    const isLong = next && lengthOf(gap) > LONGEST_GAP;
    return isLong ? [{ day: gap.from, until: gap.to, state: "unloaded" }] : unloaded(gap);
  };
  return [
    ...unloaded({ from, to: addDays(ledger[0].day, -1) }),
    ...ledger.flatMap((row, index) => [row, ...between(row, ledger[index + 1])]),
  ];
}

export const isCounted = ({ state }) => state !== "missing" && state !== "unloaded";

/** The days from the first that is in the ledger. */
export const sinceFirstStored = (days, { first_stored_day }) =>
  days.filter(({ day }) => day >= first_stored_day);

/** `{some, brief, meaning}` for each kind of doubtful day among these. */
export const doubtfulDays = (days) =>
  DOUBTS.map(([test, brief, meaning]) => ({ some: days.filter(test), brief, meaning })).filter(
    ({ some }) => some.length > 0,
  );

/** A sentence for each kind of doubtful day. */
export const doubts = (days) => [
  ...doubtfulDays(days).map(({ some, meaning }) => {
    if (some.length === 1) return `${formatDay(some[0].day)} is ${meaning}.`;
    const span = formatRange({ from: some[0].day, to: some.at(-1).day });
    return `${counted(some.length, "day")} of ${span} are ${meaning}.`;
  }),
  ...days
    .filter(({ until }) => until)
    .map(({ day, until }) => `Nothing is stored for ${formatRange({ from: day, to: until })}.`),
];

/** The count of a period that has no rows: zero if it is complete, and otherwise unknown. */
export const countOfNone = ({ state }) => (state === "complete" ? 0 : null);

/** The days as periods for a time chart: `{start, from, to, label, state, isCut, note}`. */
export function periodsOf(days, by) {
  return d3
    .groups(days, ({ day, until }) => (until ? `${day} on` : periodStart(day, by)))
    .map(([, own]) => {
      const [{ day, until }] = own;
      const start = until ? day : periodStart(day, by);
      const span = { from: day, to: until ?? own.at(-1).day };
      const isCut = !until && (span.from !== start || span.to !== periodEnd(start, by));
      const pattern = !until && { day: "%a %-d %b %Y", month: !isCut && "%B %Y" }[by];
      const cut = isCut ? [`Only ${counted(own.length, "day")} of this ${by}.`] : [];
      return {
        start,
        ...span,
        label: pattern ? formatDay(start, pattern) : formatRange(span),
        state: stateOf(own),
        isCut,
        note: [...cut, ...doubts(own)].join(" "),
      };
    });
}

function stateOf(days) {
  const has = (state) => days.some((day) => day.state === state);
  if (!days.some(isCounted)) return has("missing") ? "missing" : "unloaded";
  if (has("missing") || has("partial")) return "partial";
  if (has("open")) return "open";
  return has("unloaded") ? "partial" : "complete";
}
