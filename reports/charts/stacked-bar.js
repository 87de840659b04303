// One bar, split into its parts.

import { textColourOn } from "../kit/colours.js";
import { d3 } from "../kit/d3.js";
import { svg, textWidth } from "../kit/dom.js";
import { amount, percent, shareOf } from "../kit/format.js";
import { rovingTabindex } from "../kit/roving-tabindex.js";
import { withTooltip } from "../kit/tooltip.js";
import { frame, legend } from "./frame.js";

/**
 * `parts` are `{label, colour, value}`, with an optional `shareText`. A bar at least 20 px thick
 * also gets labels, a legend and keyboard navigation.
 */
export function stackedBar({ parts, width, thickness = 32, label }) {
  const total = d3.sum(parts, ({ value }) => value);
  const ends = d3.cumsum(parts, ({ value }) => value);
  const shareText = (part) => part.shareText ?? percent(shareOf(part.value, total));
  const entries = parts.map((part) => ({ ...part, label: `${part.label} ${shareText(part)}` }));
  const key = thickness >= 20 && legend(entries, width, thickness + 8);

  function drawPart(part, index) {
    const length = (width * part.value) / total;
    const x = (width * ends[index]) / total - length;
    const text = shareText(part);
    const rows = [{ colour: part.colour, label: text, values: [amount(part.value)] }];
    const middle = { x: x + length / 2, y: thickness / 2, dy: "0.35em", "text-anchor": "middle" };
    return svg(
      "g",
      {
        ...(key && { role: "img", "aria-label": entries[index].label, tabindex: -1 }),
        "data-key": `${label} ${part.label}`,
        ...withTooltip(() => ({ title: part.label, rows })),
      },
      svg("rect", {
        x,
        width: Math.max(1, length - 2),
        height: thickness,
        rx: 3,
        fill: part.colour,
      }),
      key &&
        length > textWidth(text, 12, 600) + 12 &&
        svg("text", { ...middle, fill: textColourOn(part.colour), "font-weight": 600 }, text),
    );
  }

  const chart = frame(
    {
      width,
      height: thickness + (key ? 8 + key.height : 0),
      label: `${label}: ${entries.map((entry) => entry.label).join(", ")}`,
      role: key ? "group" : "img",
    },
    parts.map((part, index) => part.value > 0 && drawPart(part, index)),
    key?.node,
  );
  return key ? rovingTabindex(chart) : chart;
}
