// A forecast's range, in a panel beside the measured data. It has its own time scale, since it
// may lie years ahead, and is not joined to the chart's line.
import { d3 } from "../kit/d3.js";
import { formatMonth, lengthOf } from "../kit/dates.js";
import { svg, textWidth } from "../kit/dom.js";
import { limitLine } from "./frame.js";
import { MARGIN } from "./periods.js";

const GAP = 12;
const PADDING = 12;

/** The room that the panel takes at the right of a chart. */
export const forecastWidth = (width) => GAP + Math.max(118, Math.min(260, width / 4));

/** `level` is the height of the limit, which the share should cross on the `expected` day. */
export function forecastPanel({ expected, earliest, latest }, { width, bottom, level }) {
  const left = width - forecastWidth(width) + GAP;
  const [first, last] = [left + PADDING, width - PADDING];
  const place = (to) => lengthOf({ from: earliest, to });
  const at = d3.scaleLinear([1, place(latest)], [first, last])(place(expected));
  const label = formatMonth(expected);
  const half = textWidth(label, 12, 600) / 2;
  // Put the labels above or below the range's bar, wherever there is more room.
  const isLow = level > (MARGIN.top + bottom) / 2;
  const box = { x: left, y: MARGIN.top, width: width - left - 1, height: bottom - MARGIN.top };
  const onAxis = (x, anchor, day) =>
    svg("text", { x, y: bottom + 19, "text-anchor": anchor }, formatMonth(day));
  return svg(
    "g",
    { "data-forecast": expected },
    svg("rect.future", { ...box, rx: 8, "stroke-dasharray": "2 3" }),
    svg(
      "text.axis",
      { x: first, y: isLow ? MARGIN.top + 20 : bottom - 12, "font-size": 11 },
      "Forecast",
    ),
    limitLine({ x1: left, x2: width - 1, y1: level, y2: level }),
    svg("rect.likely", {
      x: first,
      y: level - 7,
      width: last - first,
      height: 14,
      rx: 7,
      "fill-opacity": 0.3,
    }),
    svg("path.likely", { d: `M${at} ${level - 7}l7 7l-7 7l-7 -7z` }),
    svg(
      "text",
      {
        x: Math.max(first + half, Math.min(last - half, at)),
        y: level + (isLow ? -14 : 23),
        "text-anchor": "middle",
        "font-weight": 600,
      },
      label,
    ),
    svg(
      "g.axis",
      { "font-size": 11 },
      onAxis(left, "start", earliest),
      onAxis(width, "end", latest),
    ),
  );
}
