// What the charts over days, weeks or months share: axes, runs of periods, and the cursor.
import { d3 } from "../kit/d3.js";
import { formatDay, lengthOf } from "../kit/dates.js";
import { svg, textWidth } from "../kit/dom.js";
import { hideTooltip, isTouch, showTooltip } from "../kit/tooltip.js";

export const MARGIN = { top: 10, bottom: 28, left: 44 };

/** Groups consecutive periods to draw as one shape. A marked period with data is its own run. */
export function runsOf(periods, markOf) {
  const runs = [];
  periods.forEach((period, index) => {
    const [mark, isFilled, last] = [markOf(period), Boolean(period.values), runs.at(-1)];
    if (last && last.mark === mark && last.isFilled === isFilled && !(mark && isFilled)) last.end++;
    else runs.push({ first: index, end: index + 1, mark, isFilled });
  });
  return runs;
}

/** The box of a run of periods, over the plot's whole height. */
export const columnOf = ({ first, end }, x, bottom) => ({
  x: x(first),
  width: Math.max(1, x(end) - x(first)),
  y: MARGIN.top,
  height: bottom - MARGIN.top,
});

export function valueAxis(y, ticks, width, format) {
  return svg(
    "g.axis",
    { "text-anchor": "end", "font-size": 11 },
    ticks.map((tick) => [
      svg("line.rule", { x1: MARGIN.left, x2: width, y1: y(tick), y2: y(tick) }),
      svg("text", { x: MARGIN.left - 8, y: y(tick) + 4 }, format(tick)),
    ]),
  );
}

/** The indexes of the minutes that fall on round times, at least `least` minutes apart. */
function roundTimes(minutes, least) {
  const step = [1, 2, 5, 10, 15, 30, 60, 120, 180, 360].find((round) => round >= least) ?? 720;
  const ofDay = ({ tick }) => 60 * tick.slice(0, 2) + Number(tick.slice(3));
  return d3.range(minutes.length).filter((index) => ofDay(minutes[index]) % step === 0);
}

/** When `by` is "minute", each period supplies its `tick` label, such as 14:05. */
export function timeAxis(periods, by, x, bottom) {
  const width = x.range()[1];
  const pattern = by === "month" ? "%b %Y" : "%-d %b";
  const isLong =
    ["day", "week"].includes(by) &&
    lengthOf({ from: periods[0].from, to: periods.at(-1).from }) > 366;
  const step = Math.ceil((isLong ? 100 : 72) / (x(1) - x(0)));
  const places = by === "minute" ? roundTimes(periods, step) : d3.range(0, periods.length, step);
  const ticks = places.map((index) => {
    const text =
      periods[index].tick ?? formatDay(periods[index].from, isLong ? undefined : pattern);
    const at = x(index + 0.5);
    return (
      at + textWidth(text, 11) / 2 <= width && [
        svg("line.rule", { x1: at, x2: at, y1: bottom, y2: bottom + 5 }),
        svg("text", { x: at, y: bottom + 19 }, text),
      ]
    );
  });
  return svg("g.axis", { "text-anchor": "middle", "font-size": 11 }, ticks);
}

/** Handlers that move a cursor, with its tooltip, by the pointer or the keyboard. */
export function cursorHandlers(periods, x, cursor, describe) {
  let current = periods.length - 1;
  function show(chart, index, clientY) {
    current = Math.max(0, Math.min(periods.length - 1, index));
    const [period, at, box] = [periods[current], x(current + 0.5), chart.getBoundingClientRect()];
    d3.select(cursor).attr("x1", at).attr("x2", at).attr("visibility", "visible");
    showTooltip(
      { x: box.x + at, y: clientY ?? box.y },
      { title: period.label, rows: describe(period), note: period.note },
    );
  }
  function hide() {
    cursor.setAttribute("visibility", "hidden");
    hideTooltip();
  }
  const point = (event) =>
    show(event.currentTarget, Math.floor(x.invert(d3.pointer(event)[0])), event.clientY);
  return {
    onpointermove: point,
    onclick: point,
    onpointerleave: (event) => isTouch(event) || hide(),
    onpointercancel: hide,
    onblur: hide,
    onkeydown(event) {
      const next = { ArrowLeft: current - 1, ArrowRight: current + 1, Home: 0, End: Infinity };
      if (!(event.key in next)) return;
      event.preventDefault();
      show(event.currentTarget, next[event.key]);
    },
  };
}
