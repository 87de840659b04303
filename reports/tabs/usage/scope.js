// Which views the usage tab is about, as the URL says, and the controls that choose them.
import { checkbox, chip, segments } from "../../kit/controls.js";
import { html } from "../../kit/dom.js";
import { copyLink } from "../../kit/range.js";
import { choice, href, listOf, param, params } from "../../kit/state.js";
import { currentMeasure, measureControls, PEOPLE, VIEWS } from "../../kit/unit.js";
import { DIMENSIONS, isPinned, labelOf } from "./dimensions.js";

const FILTERS = ["browser", "browser_version", "os", "os_version", "device"];
export const WITH_BOTS = "with bots and tools";
export const NO_FILTERS = Object.fromEntries(FILTERS.map((name) => [name, null]));

export async function currentScope() {
  // Pass repeated values on: the server accepts several names, and rejects other repeats.
  const given = (name) => (params(name).length > 1 ? params(name) : param(name));
  const filters = Object.fromEntries(FILTERS.map((name) => [name, given(name)]));
  const unpinned = Object.values(DIMENSIONS).find((each) => !isPinned(each, filters));
  const dimension = DIMENSIONS[choice("of", Object.keys(DIMENSIONS), unpinned?.id)];
  const measure = await currentMeasure();
  const { range, unit } = measure;
  const people = unit === PEOPLE;
  const bots = !people && param("bots") === "true";
  const { from, to, source, segment } = range;
  const narrowed = Object.values(DIMENSIONS)
    .filter(({ id, versionFilter }) => filters[id] || filters[versionFilter])
    .map((each) => ({
      label: labelOf(each, {
        name: listOf(filters[each.id] ?? "Any").join(" or "),
        version: filters[each.versionFilter],
      }),
      removal: { [each.id]: null, [`${each.id}_version`]: null },
    }));
  const only = narrowed.map(({ label }) => `${label} only`);
  if (bots) only.push(WITH_BOTS);
  return {
    ...measure,
    dimension,
    narrowed,
    query: { from, to, source, segment, bots, people, ...filters },
    // Under each title, so that a printed chart says what it shows.
    caption: [measure.caption, ...only].join(" · "),
    about: { ...measure.about, filters: [...only, ...measure.about.filters] },
  };
}

export function toolbar(scope) {
  const { range, unit, query, narrowed } = scope;
  return [
    html(
      "div.toolbar",
      {},
      measureControls(scope),
      unit === VIEWS && checkbox({ label: "Include bots", name: "bots", checked: query.bots }),
      html("span.spacer"),
      copyLink(range),
    ),
    narrowed.length > 0 &&
      html(
        "div.filters",
        {},
        "Showing only",
        narrowed.map(({ label, removal }) => chip(label, removal)),
        narrowed.length > 1 && html("a", { href: href(NO_FILTERS) }, "Clear all"),
      ),
  ];
}

export const dimensionBar = ({ dimension }, aside) =>
  html(
    "div.section-bar",
    {},
    html("span", {}, "Break down by"),
    segments({
      label: "Break down by",
      options: Object.fromEntries(Object.values(DIMENSIONS).map(({ id, label }) => [id, label])),
      value: dimension.id,
      changes: (id) => ({ of: id, zoom: null }),
    }),
    html("span.spacer"),
    aside,
  );

/** A choice of families or versions, kept in the parameter `name`. */
export function detailChoice({ dimension }, name, label, fallback) {
  if (!dimension.versionFilter) return { versions: false };
  const value = choice(name, ["families", "versions"], fallback);
  const options = { families: "Families", versions: "Versions" };
  return {
    versions: value === "versions",
    control: segments({ label, options, value, changes: (chosen) => ({ [name]: chosen }) }),
  };
}
