// Customers, sites or products: the filter that chooses them, and the table that ranks them.
import { report } from "./api.js";
import { combobox } from "./combobox.js";
import { chip } from "./controls.js";
import { formatDay } from "./dates.js";
import { html } from "./dom.js";
import { amount, count } from "./format.js";
import { go } from "./state.js";
import { foldedTail, table } from "./table.js";

const NOT_RECORDED = "not recorded";
export const PARTIAL = "This count of people is partial, so it may be too low.";
export const RENAMED =
  "Segments or hints changed after these people were counted, so they may be under other segments than their views.";

/** A search field, and a chip for each chosen segment. No field if no view has a segment. */
export function segmentFilter({ extent, segment: chosen }) {
  const without = (name) => ({ segment: chosen.filter((each) => each !== name) });
  return [
    extent.has_segments &&
      html(
        "div.segment-search",
        { "data-keep": "segment search" },
        combobox({
          id: "segment-search",
          label: "Segment",
          placeholder: "Find a segment",
          search,
          choose: ({ content }) => go({ segment: content }),
        }),
      ),
    chosen.map((name) => chip(name, without(name))),
  ];
}

async function search(text, limit) {
  const rows = await report("segment-names", { text, limit });
  return rows.map(({ segment }) => ({
    content: segment,
    isExact: rows.length === 1 || segment.toLowerCase() === text.toLowerCase(),
  }));
}

/** Tests both counts, since people may cover other days than views, or a renamed segment. */
export const isAffected = (row) => row.affected_views > 0 || row.affected_people > 0;

const partOf = (part, whole) => [part, html("span.whole", {}, ` of ${whole}`)];
const number = (key, label, cell) => ({ key, label, isNumber: true, cell });

export const COLUMNS = {
  people: number("people", "People", (row) => (row.people == null ? "–" : amount(row.people))),
  views: number("views", "Views", (row) => count(row.views)),
  affectedPeople: number("affected_people", "People", (row) =>
    row.people == null ? "–" : partOf(amount(row.affected_people), amount(row.people)),
  ),
  affectedViews: number("affected_views", "Views", (row) =>
    partOf(count(row.affected_views), count(row.views)),
  ),
  lastSeen: {
    key: "last_seen",
    label: "Last seen",
    cell: (row) => (row.last_seen ? formatDay(row.last_seen, "%-d %b") : "–"),
  },
};

/** Rows of the report `segments`, in its order, of which the first `most` show until unfolded. */
export function segmentTable({ id, label, rows, columns, most }) {
  const hasPeople = rows.some((row) => row.people != null);
  const shown = columns.filter(({ label }) => hasPeople || label !== "People");
  const named = rows.filter(({ segment }) => segment !== NOT_RECORDED);
  const { kept, toggle } = foldedTail(`${id}_tail`, named, most);
  return [
    table({
      id,
      label,
      columns: [{ key: "segment", label: "Segment" }, ...shown],
      rows: kept,
      last: rows.filter(({ segment }) => segment === NOT_RECORDED),
      sort: `-${shown[0].key}`,
      filter: ({ segment }) => ({ segment }),
    }),
    toggle,
  ];
}

/** Why a table has no people, or how they are counted. `counted` is the measure's `people`. */
export const peopleFootnote = (rows, counted) =>
  rows.some((row) => row.people != null)
    ? [
        "Each person counts once, shared among their segments and browsers by their views.",
        counted && !counted.isWhole && PARTIAL,
        counted?.hasNewSegments && RENAMED,
      ]
        .filter(Boolean)
        .join(" ")
    : "People are counted only for calendar months and the latest 30 days, where rows name a user.";
