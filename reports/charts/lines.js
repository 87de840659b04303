// Lines over days, weeks or months, side by side and never stacked. A period that is not final is a
// hollow dot under a pattern, so no line slopes down to a figure that is incomplete or absent.
import { d3 } from "../kit/d3.js";
import { svg } from "../kit/dom.js";
import { frame, legend } from "./frame.js";
import { markPatterns } from "./marks.js";
import { columnOf, cursorHandlers, MARGIN, runsOf, timeAxis, valueAxis } from "./periods.js";

const DASHES = [null, "7 3", "2 3", "9 3 2 3"];
const MOST_DOTS = 45;
const tickText = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 })
  .format;

/**
 * `periods` come from `periodsOf`, each with its `mark` or null, and `values`: a Map by series key,
 * in which an absent figure leaves a gap. `series` are `{key, label, colour}`.
 */
export function lineChart({ periods, series, by, isCount, width, label, describe }) {
  const bottom = (width < 600 ? 250 : 320) - MARGIN.bottom;
  const [low, high] = d3.extent([0, ...periods.flatMap(({ values }) => [...values.values()])]);
  const x = d3.scaleLinear([0, periods.length], [MARGIN.left, width]);
  const y = d3.scaleLinear([low, high === low ? 1 : high], [bottom, MARGIN.top]).nice(4);
  const ticks = y.ticks(4).filter((tick) => !isCount || Number.isInteger(tick));
  // An earlier definition's figures are final. They form a separate line.
  const isFinal = ({ mark }) => !mark || mark === "earlier";
  const runs = runsOf(
    periods.map(({ mark }) => ({ mark })),
    ({ mark }) => mark,
  );
  const marks = markPatterns(runs.map(({ mark }) => mark));

  function line({ key, colour }, number) {
    const at = (index) => periods[index]?.values.get(key);
    const path = d3
      .line((index) => x(index + 0.5))
      .y((index) => y(at(index)))
      .defined((index) => at(index) != null)
      .digits(1);
    const joins = (index, other) =>
      at(other) != null && periods[other].mark === periods[index].mark;
    const dots = periods.map((period, index) => {
      if (at(index) == null) return null;
      const dot = { cx: x(index + 0.5), cy: y(at(index)), r: 2.5 };
      if (!isFinal(period)) return svg("circle.hollow", { ...dot, r: 3, "stroke-width": 1.5 });
      const isAlone = !joins(index, index - 1) && !joins(index, index + 1);
      return (
        (isAlone || periods.length <= MOST_DOTS) && svg("circle", { ...dot, "stroke-width": 0 })
      );
    });
    const d = runs.filter(isFinal).map(({ first, end }) => path(d3.range(first, end)) ?? "");
    // Past the first few, colour alone would not tell the lines apart.
    const dashes = DASHES[Math.floor(number / 3) % DASHES.length];
    return svg(
      "g",
      { stroke: colour, fill: colour, "stroke-linejoin": "round", "data-series": key },
      svg("path", { d: d.join(""), fill: "none", "stroke-width": 2, "stroke-dasharray": dashes }),
      dots,
    );
  }

  const overlays = runs
    .filter(({ mark }) => mark)
    .map(({ first, end, mark }) =>
      svg("rect", {
        ...columnOf({ first, end }, x, bottom),
        fill: marks.get(mark).colour,
        "data-mark": mark,
      }),
    );
  const cursor = svg("line.cursor", { y1: MARGIN.top, y2: bottom, visibility: "hidden" });
  const key = legend([...series, ...marks.values()], width, bottom + MARGIN.bottom + 4);
  return frame(
    {
      width,
      height: bottom + MARGIN.bottom + 4 + key.height,
      label: `${label}. The arrow keys read each ${by}.`,
      tabindex: 0,
      ...cursorHandlers(periods, x, cursor, describe),
    },
    svg("defs", {}, ...[...marks.values()].map(({ pattern }) => pattern)),
    valueAxis(y, ticks, width, tickText),
    overlays,
    series.map(line),
    timeAxis(periods, by, x, bottom),
    cursor,
    key.node,
  );
}
