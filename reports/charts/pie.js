// A pie whose slices show a failure rate twice: by colour, and by a pattern that thickens with it.
import { d3 } from "../kit/d3.js";
import { svg } from "../kit/dom.js";

const GRADES = [
  { from: 0, label: "Under 5% fail", colour: "#5b9bd5" },
  { from: 5, label: "5 to 20%", colour: "#f3d27a", path: "M2 2h.1", stroke: "#6d4600", width: 1.3 },
  {
    from: 20,
    label: "20 to 50%",
    colour: "#ee8f3b",
    path: "M0 5l5-5",
    stroke: "#6b2f00",
    width: 0.8,
  },
  { from: 50, label: "50% or more", colour: "#b5182b", path: "M0 0l5 5M0 5l5-5", stroke: "#fff" },
];
const NO_RATE = "#8e7cc3";
let lastId = 0;

const gradeOf = (rate) => GRADES.findLastIndex(({ from }) => rate >= from);
export const rateColour = (rate) => (rate == null ? NO_RATE : GRADES[gradeOf(rate)].colour);

/** `{defs, key, fillOf(rate)}` for one SVG. */
export function rateFills() {
  const ids = GRADES.map(() => `rate-${++lastId}`);
  const patterns = GRADES.map(({ colour, path, stroke, width = 0.6 }, index) =>
    svg(
      "pattern",
      { id: ids[index], width: 5, height: 5, patternUnits: "userSpaceOnUse" },
      svg("rect", { width: 5, height: 5, fill: colour }),
      path && svg("path", { d: path, stroke, "stroke-width": width, "stroke-linecap": "round" }),
    ),
  );
  const fill = (index) => (GRADES[index].path ? `url(#${ids[index]})` : GRADES[index].colour);
  return {
    defs: svg("defs", {}, patterns),
    key: GRADES.map(({ label }, index) => ({ label, colour: fill(index) })),
    fillOf: (rate) => (rate == null ? NO_RATE : fill(gradeOf(rate))),
  };
}

/** `slices` are `{value, rate}`, and are drawn clockwise from the top. */
export function pie(slices, radius, fillOf) {
  const arc = d3.arc().innerRadius(0).outerRadius(radius).digits(2);
  const arcs = d3
    .pie()
    .sort(null)
    .value(({ value }) => value)(slices);
  return [
    // An invisible hit area, so that a small pie can still be tapped.
    svg("circle", { r: Math.max(radius, 9), fill: "transparent" }),
    arcs.map((each) =>
      svg("path.slice", {
        d: arc(each),
        fill: fillOf(each.data.rate),
        // An outline would cover a thin slice's colour.
        "stroke-width": Math.min(1, (radius * (each.endAngle - each.startAngle)) / 5),
        "stroke-linejoin": "round",
      }),
    ),
    svg("circle.rim", { r: radius + 0.5, "stroke-width": 0.6 }),
  ];
}
