// Series stacked over days, weeks or months. A marked period stands apart from its neighbours
// under a pattern, so no band ever slopes down to a figure that is incomplete or absent.
import { textColourOn } from "../kit/colours.js";
import { d3 } from "../kit/d3.js";
import { svg, textWidth } from "../kit/dom.js";
import { compact } from "../kit/format.js";
import { frame, legend } from "./frame.js";
import { markPatterns } from "./marks.js";
import { columnOf, cursorHandlers, MARGIN, runsOf, timeAxis, valueAxis } from "./periods.js";

/**
 * `periods` come from `periodsOf`, each with `values`: a Map by series key, or null for a gap.
 * `series` are `{key, label, short, colour}`, from the bottom up, and `key` is the legend if it is
 * not the series. `describe(period)` gives the tooltip's rows. Shares that are not `isWhole` do not
 * add up to 100%, so the axis fits them.
 */
export function timeChart({
  periods,
  series,
  key = series,
  by,
  isShare,
  isWhole = isShare,
  width,
  label,
  describe,
}) {
  const bottom = (width < 600 ? 250 : 340) - MARGIN.bottom;
  // A period that the range cuts short has too few views, but its shares are still valid.
  const markOf = ({ state, isCut }) =>
    state === "complete" ? (isCut && !isShare ? "cut" : null) : state;
  const layers = d3
    .stack()
    .keys(series)
    .value(({ values }, { key }) => values?.get(key) ?? 0)(periods);
  const x = d3.scaleLinear([0, periods.length], [MARGIN.left, width]);
  const highest = isWhole ? 100 : d3.max(layers.at(-1) ?? [], ([, top]) => top) || 1;
  const y = d3.scaleLinear([0, highest], [bottom, MARGIN.top]).nice(4);
  const ticks = y.ticks(4).filter((tick) => Number.isInteger(tick) || y.domain()[1] < 1);
  const runs = runsOf(periods, markOf);
  const marks = markPatterns(runs.map(({ mark }) => mark));
  const column = (first, end) => columnOf({ first, end }, x, bottom);

  const area = d3
    .area()
    .x(([place]) => x(place))
    .y0(([, [low]]) => y(low))
    .y1(([, [, high]]) => y(high))
    .curve(d3.curveMonotoneX)
    .digits(1);
  const outline = (layer, { first, end }) =>
    area([
      [first, layer[first]],
      ...d3.range(first, end).map((index) => [index + 0.5, layer[index]]),
      [end, layer[end - 1]],
    ]);
  const filled = runs.filter(({ isFilled }) => isFilled);
  const bands = layers.map((layer) =>
    svg("path", { fill: layer.key.colour, d: filled.map((run) => outline(layer, run)).join("") }),
  );
  const overlays = runs
    .filter(({ mark }) => mark)
    .map(({ first, end, mark }) => [
      svg("rect.dimmer", { ...column(first, end), "fill-opacity": 0.5 }),
      svg("rect", { ...column(first, end), fill: marks.get(mark).colour, "data-mark": mark }),
    ]);

  const cursor = svg("line.cursor", { y1: MARGIN.top, y2: bottom, visibility: "hidden" });
  const legendBox = legend([...key, ...marks.values()], width, bottom + MARGIN.bottom + 4);
  return frame(
    {
      width,
      height: bottom + MARGIN.bottom + 4 + legendBox.height,
      label: `${label}. The arrow keys read each ${by}.`,
      tabindex: 0,
      ...cursorHandlers(periods, x, cursor, describe),
    },
    svg("defs", {}, ...[...marks.values()].map(({ pattern }) => pattern)),
    valueAxis(y, ticks, width, isShare ? (tick) => `${tick}%` : compact),
    svg("g.bands", { "stroke-width": 0.6, "stroke-linejoin": "round" }, bands),
    overlays,
    layers.map((layer) => bandLabel(layer, filled, x, y)),
    timeAxis(periods, by, x, bottom),
    cursor,
    legendBox.node,
  );
}

/** The series' name at the place where its band has the most room for it. */
function bandLabel(layer, runs, x, y) {
  const { label, short = label, colour } = layer.key;
  for (const text of [label, short]) {
    const slots = Math.ceil((textWidth(text, 11, 600) + 10) / (x(1) - x(0)));
    const places = runs
      .filter(({ mark }) => !mark)
      .flatMap(({ first, end }) => d3.range(first, end - slots + 1))
      .map((first) => {
        const under = layer.slice(first, first + slots);
        const low = y(d3.max(under, ([value]) => value));
        const high = y(d3.min(under, ([, value]) => value));
        return { x: x(first + slots / 2), y: (low + high) / 2, room: low - high };
      });
    const best = d3.greatest(places, ({ room }) => room);
    if (best?.room >= 15) {
      const font = { "font-size": 11, "font-weight": 600, "text-anchor": "middle" };
      return svg(
        "text",
        { x: best.x, y: best.y, dy: "0.35em", fill: textColourOn(colour), ...font },
        text,
      );
    }
  }
  return null;
}
