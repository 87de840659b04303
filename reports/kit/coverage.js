// Captions, notices and empty states about the days that a range of views covers.
import { empty, notice } from "./card.js";
import { d3 } from "./d3.js";
import { formatDay, formatRange, lengthOf } from "./dates.js";
import { doubts, isCounted } from "./days.js";
import { html } from "./dom.js";
import { href, listOf } from "./state.js";

/** The range, source and segment in words. The range is narrowed to the stored days. */
export function rangeCaption(range) {
  const { first_stored_day: first, last_stored_day: last } = range.extent;
  const stored = {
    from: d3.max([first, range.from]),
    to: d3.min([last, range.to]),
  };
  const isShorter = stored.from <= stored.to && lengthOf(stored) < lengthOf(range);
  const days = isShorter
    ? `${formatRange(stored)} (all the records of this range)`
    : formatRange(range);
  const named = [range.source, range.segment].map((names) => listOf(names).join(", "));
  return [days, ...named].filter(Boolean).join(" · ");
}

/** The `about` for a download of the range's views. `days` lists every day of the range. */
export const aboutViews = (range, days) => ({
  range,
  days,
  unit: "views",
  filters: ["source", "segment"].map(
    (name) => listOf(range[name]).length > 0 && `${name} ${listOf(range[name]).join(", ")}`,
  ),
});

/** `days` are those of the range, from the first that is stored. */
export function dayNotice(range, days) {
  const begins = days.length > 0 && days[0].day > range.from;
  const lines = [
    ...(begins ? [`Records begin on ${formatDay(days[0].day)}.`] : []),
    ...doubts(days),
  ];
  return lines.length > 0 && notice("info", lines.join(" "));
}

/** Why a range has no views. `headline` is used if some of its days were loaded. */
export function noViews({ extent }, days, headline = "No views by people in this range") {
  const { first_stored_day: from, last_stored_day: to } = extent;
  if (!from) {
    const command = html("code", {}, "etl load");
    const advice = ["Once the settings have a source, run ", command, " and open this page again."];
    return empty("No views are loaded yet", advice);
  }
  const everything = html(
    "a.button",
    { href: href({ range: "all", from: null, to: null }) },
    "Show every stored day",
  );
  if (days.some(isCounted)) return empty(headline, "Choose a longer range.", everything);
  const advice = `Nothing is known of these days. Records cover ${formatRange({ from, to })}.`;
  return empty("No records in this range", advice, everything);
}
