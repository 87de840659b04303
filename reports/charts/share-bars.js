// Bars that each split a whole into parts, against a limit for the first part.

import { d3 } from "../kit/d3.js";
import { svg, textWidth } from "../kit/dom.js";
import { rovingTabindex } from "../kit/roving-tabindex.js";
import { withTooltip } from "../kit/tooltip.js";
import { frame, legend, limitLine } from "./frame.js";

const [ROW, THICKNESS, GAP] = [25, 15, 10];

/**
 * `bars` are `{label, text, isStrong, shares, tooltip}`, with a share for each of `parts`, which
 * are `{label, colour}`. `limit` is `{label, share}`.
 */
export function shareBars({ bars, parts, limit, width, label }) {
  const room = (key) => d3.max(bars, (bar) => textWidth(bar[key], 12, 600)) + GAP;
  const x = d3.scaleLinear([0, 100], [room("label"), width - room("text")]);
  const bottom = bars.length * ROW;

  function row(bar, index) {
    const ends = d3.cumsum(bar.shares);
    const font = { y: ROW / 2, dy: "0.35em", "font-weight": bar.isStrong ? 600 : 400 };
    return svg(
      "g",
      {
        transform: `translate(0,${index * ROW})`,
        role: "img",
        "aria-label": `${bar.label} ${bar.text}`,
        tabindex: -1,
        ...withTooltip(() => bar.tooltip),
      },
      svg("text", font, bar.label),
      bar.shares.map((share, part) =>
        svg("rect", {
          x: x(ends[part] - share),
          y: (ROW - THICKNESS) / 2,
          width: x(share) - x(0),
          height: THICKNESS,
          fill: parts[part].colour,
        }),
      ),
      svg("text", { x: width, "text-anchor": "end", ...font }, bar.text),
    );
  }

  const at = x(limit.share);
  const key = legend([...parts, { label: limit.label, isLimit: true }], width, bottom + 10);
  return frame(
    { width, height: bottom + 10 + key.height, label, role: "group" },
    rovingTabindex(svg("g", {}, bars.map(row))),
    limitLine({ x1: at, x2: at, y1: 0, y2: bottom }),
    key.node,
  );
}
