// The patterns that mark a period whose figure is incomplete or missing.
import { svg } from "../kit/dom.js";

const MARKS = {
  open: { label: "Still open", path: "M2 2h.1M6 6h.1", width: 2.2 },
  partial: { label: "Partial", path: "M-1 5l6-6M3 9l6-6", width: 1.2 },
  cut: { label: "Cut by the range", path: "M0 2h8M0 6h8", width: 0.7 },
  missing: { label: "Missing", path: "M0 0l8 8M8 0l-8 8", width: 0.8 },
  unloaded: { label: "Not loaded", path: "M-1 3l6 6M3-1l6 6", width: 0.5 },
  unwatched: { label: "Not watched", path: "M0 0l8 8M8 0l-8 8", width: 0.8 },
  earlier: { label: "Earlier definition", path: "M2 0v8M6 0v8", width: 0.5 },
};
let lastId = 0;

/** A Map from each mark that is in use to its `{label, colour, pattern}`. */
export function markPatterns(used) {
  const entries = Object.entries(MARKS).filter(([mark]) => used.includes(mark));
  return new Map(
    entries.map(([mark, { label, path, width }]) => {
      const id = `mark-${++lastId}`;
      const pattern = svg(
        "pattern",
        { id, width: 8, height: 8, patternUnits: "userSpaceOnUse" },
        svg("path.hatch", {
          d: path,
          "stroke-width": width,
          "stroke-linecap": "round",
          opacity: 0.55,
        }),
      );
      return [mark, { label, colour: `url(#${id})`, pattern }];
    }),
  );
}
