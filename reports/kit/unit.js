// What a tab counts: views or, in the ranges that a load has counted them for, people.
import { report } from "./api.js";
import { empty, notice } from "./card.js";
import { segments, select } from "./controls.js";
import { aboutViews, rangeCaption } from "./coverage.js";
import { d3 } from "./d3.js";
import { formatDay, formatRange, lengthOf } from "./dates.js";
import { dayStates } from "./days.js";
import { html } from "./dom.js";
import { amount, counted, listed } from "./format.js";
import { currentRange, rangeControls, sourceMenu } from "./range.js";
import { PARTIAL, RENAMED, segmentFilter } from "./segments.js";
import { go, href, listOf, param, params } from "./state.js";

export const VIEWS = { id: "views", title: "Views", counted: (views) => counted(views, "view") };
export const PEOPLE = {
  id: "people",
  title: "People",
  counted: (people) => `${amount(people)} ${people === 1 ? "person" : "people"}`,
};
const LATEST_DAYS = 30;
const MOST_OFFERED = 4;

/**
 * `{unit, range, caption, about, offered, people}`. `offered` are the ranges that have people,
 * newest first, and `people` is this range among them, if it is. Each has its `periods`, one to a
 * source. `about` is for downloads.
 */
export async function currentMeasure() {
  const unit = param("people") === "true" ? PEOPLE : VIEWS;
  const [source, segment] = [params("source"), params("segment")];
  const [asked, rows] = await Promise.all([currentRange(), report("people", { source, segment })]);
  let range = { ...asked, segment };
  const offered = rangesOf(rows);
  if (unit === PEOPLE && range.preset === "30d") {
    const { from, to } = nearest(offered, range) ?? range;
    range = { ...range, from, to };
  }
  const people = offered.find(({ from, to }) => from === range.from && to === range.to);
  const caption = `${rangeCaption(range)}${unit === PEOPLE ? " · by people" : ""}`;
  const days = await dayStates(range);
  const caveats = unit === PEOPLE && people ? peopleCaveats(people, days) : [];
  const warnings = caveats.map((sentence) => ({
    brief: sentence === PARTIAL && "partial",
    sentence,
  }));
  const about = { ...aboutViews(range, days), unit: unit.id, warnings };
  return { unit, range, caption, about, offered, people };
}

const rangesOf = (rows) =>
  d3
    .groups(
      rows.filter(({ state }) => state !== "missing"),
      (row) => `${row.first_day} ${row.last_day}`,
    )
    .map(([, periods]) => ({
      from: periods[0].first_day,
      to: periods[0].last_day,
      isMonth: periods[0].is_month,
      total: d3.sum(periods, (row) => row.people),
      anonymousViews: d3.sum(periods, (row) => row.anonymous_views),
      isWhole: periods.every((row) => row.is_whole),
      hasNewSegments: periods.some((row) => row.has_new_segments),
      isOpen: periods.some((row) => row.state === "open"),
      periods,
    }))
    .filter(({ total }) => total > 0);

/** The closest 30 days that have a count of people, which can lag behind the default range. */
function nearest(offered, { from, to, extent }) {
  const near = offered.filter(
    (each) =>
      lengthOf(each) === LATEST_DAYS &&
      each.to >= from &&
      each.from <= to &&
      (!each.isMonth || each.to <= extent.last_stored_day),
  );
  return d3.least(near, (each) => Math.abs(lengthOf({ from: to, to: each.to }) - 1));
}

export const labelOfRange = (range) =>
  range.isMonth ? formatDay(range.from, "%B %Y") : `30 days to ${formatDay(range.to)}`;

export const rangeParams = ({ from, to }) => ({ range: null, from, to });

/** The switch between views and people, if there are people, and the unit's range controls. */
export function measureControls(measure) {
  const { unit, range, offered, people } = measure;
  if (unit === VIEWS && !offered.length) return [rangeControls(range), segmentFilter(range)];
  const start = nearest(offered, range) ?? offered[0];
  const rangeChange = people || range.preset === "30d" || !start ? {} : rangeParams(start);
  const changes = (id) =>
    id === "people" ? { people: true, bots: null, ...rangeChange } : { people: null };
  const options = { views: VIEWS.title, people: PEOPLE.title };
  return [
    segments({ label: "Count", options, value: unit.id, changes }),
    unit === PEOPLE ? [rangeMenu(measure), sourceMenu(range)] : rangeControls(range),
    segmentFilter(range),
  ];
}

const rangeMenu = ({ range, offered, people }) =>
  select({
    label: "Range",
    key: "people range",
    options: [
      !people && html("option", { selected: true, disabled: true }, formatRange(range)),
      offered.map((each, value) =>
        html("option", { value: String(value), selected: each === people }, labelOfRange(each)),
      ),
    ],
    onChoose: (index) => go(rangeParams(offered[index])),
  });

/** The empty state for a range that has no count of people. */
export function noPeople({ offered }) {
  const links = offered
    .slice(0, MOST_OFFERED)
    .map((each) => html("a.button", { href: href(rangeParams(each)) }, labelOfRange(each)));
  const advice = links.length
    ? "People are counted for each calendar month and for the latest 30 days."
    : "People are counted where a table's rows name their user.";
  return html(
    "section.card",
    {},
    empty(
      "No count of people for this range",
      advice,
      html("div.suggestions", {}, links),
      html("a", { href: href({ people: null }) }, "Show its views"),
    ),
  );
}

/** Caveats about a range's count of people. `days` are the range's days, with their sources. */
export function peopleCaveats(people, days) {
  const sources = people.periods.map(({ source }) => source);
  const others = new Set(days.flatMap((day) => listOf(day.sources)));
  const uncounted = [...others].filter((name) => !sources.includes(name));
  return [
    sources.length > 1 &&
      `The people of ${listed(sources)} are added up, so someone who uses several counts in each.`,
    uncounted.length > 0 && `People are not counted in ${listed(uncounted)}.`,
    !people.isWhole && PARTIAL,
  ].filter(Boolean);
}

export function peopleNotice({ unit, range, people }, days) {
  const lines = unit === PEOPLE ? peopleCaveats(people, days) : [];
  if (unit === PEOPLE && range.segment.length && people.hasNewSegments) lines.push(RENAMED);
  return lines.length > 0 && notice("info", lines.join(" "));
}
