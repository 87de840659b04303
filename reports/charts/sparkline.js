// A tile's figure over time, as small columns. Incomplete periods are faint.
import { d3 } from "../kit/d3.js";
import { svg } from "../kit/dom.js";
import { withTooltip } from "../kit/tooltip.js";
import { frame } from "./frame.js";

const HEIGHT = 26;
const WIDEST = 14;

/** `periods` come from `periodsOf`, each with a `value` or null. `describe` gives tooltip rows. */
export function sparkline({ periods, colour, width, label, describe }) {
  const step = Math.min(WIDEST, width / periods.length);
  const y = d3.scaleLinear([0, d3.max(periods, ({ value }) => value) || 1], [0, HEIGHT]);
  const column = (period, index) =>
    period.value > 0 &&
    svg("rect", {
      x: index * step,
      y: HEIGHT - y(period.value),
      width: step * 0.75,
      height: y(period.value),
      rx: 1,
      fill: colour,
      "fill-opacity": period.state === "complete" && !period.isCut ? 1 : 0.3,
      ...withTooltip(() => ({ title: period.label, rows: describe(period), note: period.note })),
    });
  return frame({ width, height: HEIGHT, label }, periods.map(column));
}
