// Which hits the reach tab is about, as the URL says, and the controls that choose them.
import { report } from "../../kit/api.js";
import { chip, menu } from "../../kit/controls.js";
import { rangeCaption } from "../../kit/coverage.js";
import { d3 } from "../../kit/d3.js";
import { daysOf } from "../../kit/dates.js";
import { html } from "../../kit/dom.js";
import { copyLink, currentRange, rangeControls } from "../../kit/range.js";
import { param } from "../../kit/state.js";
import { countryName, fullName, shortTarget } from "./names.js";

export const NO_FILTERS = { target: null, provider: null, country: null, place: null };

/** One row for each of `of` in the whole range, with the targets added together. */
const totalsBy = (of, query) => report("reach", { ...query, of, by: "range", combined: true });

/** The same for each target separately, since a combined rate would hide one blocked target. */
export const totalsByTarget = (of, query) => report("reach", { ...query, of, by: "range" });

export async function currentScope() {
  const range = { ...(await currentRange("reach-extent")), source: null };
  range.extent = { ...range.extent, sources: [] };
  const { from, to } = range;
  const [target, provider, country, place] = Object.keys(NO_FILTERS).map(param);
  const query = { from, to, target, provider, country, place };
  const [targets, providers, [total], [chosen]] = await Promise.all([
    totalsByTarget("target", { from, to }),
    totalsBy("provider", { from, to, target }),
    totalsBy("target", query),
    place ? totalsBy("city", { from, to, place }) : [],
  ]);
  const placeName = place && (chosen ? fullName(chosen) : "One place");
  const filters = [target && shortTarget(target), provider, countryName(country)];
  const captionOf = (...more) =>
    [rangeCaption(range), ...filters, ...more].filter(Boolean).join(" · ");
  const { first_stored_day: first, today } = range.extent;
  const days = daysOf(range).map((day) => ({
    day,
    state: day < first || day > today ? "unloaded" : day === today ? "open" : "complete",
  }));
  const hasRate = total?.failure_rate != null;
  const about = { range, days, filters, unit: hasRate ? "hits" : "failures" };
  const offered = (values, value) => d3.sort(new Set([...values, value].filter(Boolean)));
  return {
    range,
    query,
    total,
    placeName,
    hasRate,
    targets: offered(
      d3.map(targets, (row) => row.target),
      target,
    ),
    providers: offered(
      d3.map(providers, (row) => row.isp),
      provider,
    ),
    caption: captionOf(placeName),
    about: { ...about, filters: [...filters, placeName] },
    // The map shows every place, even while one is chosen.
    mapCaption: captionOf(),
    mapAbout: about,
  };
}

export function toolbar({ range, query, targets, providers, placeName }) {
  const choose = (name, label, all, options) =>
    menu({ label, name, all, options, value: query[name] });
  const chips = [
    query.country && chip(countryName(query.country), { country: null }),
    placeName && chip(placeName, { place: null }),
  ].filter(Boolean);
  return [
    html(
      "div.toolbar",
      {},
      rangeControls(range),
      choose("target", "Target", "All targets", targets),
      choose("provider", "Provider", "All providers", providers),
      html("span.spacer"),
      copyLink(range),
    ),
    chips.length > 0 && html("div.filters", {}, "Showing only", chips),
  ];
}
