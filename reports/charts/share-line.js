// One share over days, weeks or months, against a limit. The line joins only complete periods.
import { d3 } from "../kit/d3.js";
import { svg } from "../kit/dom.js";
import { forecastPanel, forecastWidth } from "./forecast.js";
import { frame, legend, limitLine } from "./frame.js";
import { markPatterns } from "./marks.js";
import { columnOf, cursorHandlers, MARGIN, runsOf, timeAxis, valueAxis } from "./periods.js";

const LEAST_SPAN = 2;
const MOST_DOTS = 60;
const LEAST_DOT_ROOM = 4;

/**
 * `periods` come from `periodsOf`, each with `values`: `{share}`, or null to draw nothing.
 * `line` is `{label, colour}`, and `limit`, if any, is `{label, share}`. `forecast`, if any, has
 * the `expected`, `earliest` and `latest` day on which the share crosses the limit.
 */
export function shareLine({ periods, line, limit, forecast, by, width, label, describe }) {
  const bottom = (width < 600 ? 220 : 260) - MARGIN.bottom;
  const shares = periods.filter(({ values }) => values).map(({ values }) => values.share);
  const right = forecast ? width - forecastWidth(width) : width;
  const x = d3.scaleLinear([0, periods.length], [MARGIN.left, right]);
  const y = d3.scaleLinear(span([...shares, limit?.share]), [bottom, MARGIN.top]).nice(4);
  const runs = runsOf(periods, ({ state }) => (state === "complete" ? null : state));
  const marks = markPatterns(runs.map(({ mark }) => mark));
  const hasRoomForDots = periods.length <= MOST_DOTS && x(1) - x(0) >= LEAST_DOT_ROOM;
  const point = (index) => [x(index + 0.5), y(periods[index].values.share)];

  function draw({ first, end, mark, isFilled }) {
    const points = isFilled ? d3.range(first, end).map(point) : [];
    const isDotted = points.length === 1 || hasRoomForDots;
    const paint = { stroke: line.colour, "stroke-width": 2, "stroke-linejoin": "round" };
    return [
      mark &&
        svg("rect", {
          ...columnOf({ first, end }, x, bottom),
          fill: marks.get(mark).colour,
          "data-mark": mark,
        }),
      points.length > 1 && svg("path", { d: d3.line().digits(1)(points), fill: "none", ...paint }),
      isDotted &&
        points.map(([cx, cy]) =>
          mark
            ? svg("circle.hollow", { cx, cy, r: 3.5, ...paint })
            : svg("circle", { cx, cy, r: 3, fill: line.colour }),
        ),
    ];
  }

  const level = limit && y(limit.share);
  const cursor = svg("line.cursor", { y1: MARGIN.top, y2: bottom, visibility: "hidden" });
  const top = bottom + MARGIN.bottom + 4;
  const limits = limit ? [{ label: limit.label, isLimit: true }] : [];
  const key = legend([line, ...limits, ...marks.values()], width, top);
  return frame(
    {
      width,
      height: top + key.height,
      label: `${label}. The arrow keys read each ${by}.`,
      tabindex: 0,
      ...cursorHandlers(periods, x, cursor, describe),
    },
    svg("defs", {}, ...[...marks.values()].map(({ pattern }) => pattern)),
    valueAxis(y, y.ticks(4), right, (tick) => `${tick}%`),
    limit && limitLine({ x1: MARGIN.left, x2: right, y1: level, y2: level }),
    forecast && forecastPanel(forecast, { width, bottom, level }),
    runs.map(draw),
    timeAxis(periods, by, x, bottom),
    cursor,
    key.node,
  );
}

/** The y domain, padded so that noise does not look like a trend. */
function span(shares) {
  const [low, high] = d3.extent(shares);
  const room = Math.max((high - low) / 10, (LEAST_SPAN - (high - low)) / 2);
  return [Math.max(0, low - room), Math.min(100, high + room)];
}
