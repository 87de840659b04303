// Versions as bubbles inside their family's ring. A bubble's area is proportional to its views.

import { textColourOn } from "../kit/colours.js";
import { d3 } from "../kit/d3.js";
import { clipped, svg, textWidth } from "../kit/dom.js";
import { percent, shareOf } from "../kit/format.js";
import { rovingTabindex } from "../kit/roving-tabindex.js";
import { withTooltip } from "../kit/tooltip.js";
import { frame, legend } from "./frame.js";

const TAG_HEIGHT = 18;
const SMALLEST_TEXT = 11;

/**
 * `families` are `{label, colour, views, href, members}`, and members `{label, short, colour,
 * views, href}`. Shares are of `total`, which is more than the families hold when zoomed in.
 * `unit` says whether they are views or people.
 */
export function bubbles({ families, total, unit, width, label }) {
  const size = Math.min(width + TAG_HEIGHT, 506);
  const root = d3
    .hierarchy({ members: families }, ({ members }) => members)
    .sum(({ members, views }) => (members ? 0 : views))
    .sort((a, b) => b.value - a.value);
  d3
    .pack()
    .size([size, size])
    .padding((node) => (node.depth ? size / 160 : size / 30))(root);
  const height = fit(root, width, size);
  const share = (node) => percent(shareOf(node.value, total));

  function mark(node, ...children) {
    const { label, colour, href } = node.data;
    const views = unit.counted(node.value);
    const rows = [{ colour, label: `${share(node)} of ${unit.id}`, values: [views] }];
    const attributes = {
      "aria-label": `${label}: ${views}, ${share(node)}`,
      "data-key": `bubble ${label}`,
      tabindex: href || !(node.children || node.parent.data.href) ? -1 : null,
      ...withTooltip(() => ({ title: label, rows })),
    };
    return href
      ? svg("a", { href, ...attributes }, children)
      : svg("g", { role: node.children ? "group" : "img", ...attributes }, children);
  }

  const circle = ({ x, y, r }, attributes) => svg("circle", { cx: x, cy: y, r, ...attributes });
  const drawn = root.children.map((family) =>
    mark(
      family,
      circle(family, {
        fill: family.data.colour,
        "fill-opacity": 0.11,
        stroke: family.data.colour,
        "stroke-opacity": 0.45,
      }),
      family.children.map((member) => mark(member, circle(member, { fill: member.data.colour }))),
    ),
  );
  // The largest bubble is always named: on a tag, where its name does not fit inside.
  const largest = d3.greatest(root.leaves(), ({ value }) => value);
  const tagged = labelInside(largest, share(largest)).isNamed ? null : largest;
  const key = legend(families, width, height + 8);
  return frame(
    { width, height: height + 8 + key.height, label, role: "group" },
    rovingTabindex(svg("g.bubbles", {}, drawn)),
    svg(
      "g",
      { "text-anchor": "middle", "pointer-events": "none", "aria-hidden": "true" },
      root.leaves().map((member) => member !== tagged && caption(member, share(member))),
      tags(root.children, tagged, share, width),
    ),
    key.node,
  );
}

/** Scales the rings to fill the box, since `d3.pack` fits only their enclosing circle. */
function fit(root, width, tallest) {
  const span = (axis) => [
    d3.min(root.children, (node) => node[axis] - node.r),
    d3.max(root.children, (node) => node[axis] + node.r),
  ];
  const [[left, right], [top, bottom]] = [span("x"), span("y")];
  const inset = TAG_HEIGHT;
  const scale = Math.min((width - 4) / (right - left), (tallest - 2 * inset) / (bottom - top));
  for (const node of root.descendants()) {
    node.x = width / 2 + (node.x - (left + right) / 2) * scale;
    node.y = inset + (node.y - top) * scale;
    node.r *= scale;
  }
  return Math.ceil((bottom - top) * scale + 2 * inset);
}

/** `{lines, size, isNamed}`: the longest label that fits inside a bubble. */
function labelInside({ r, data }, share) {
  const size = Math.max(SMALLEST_TEXT, Math.min(18, r / 4));
  const fits = (lines) =>
    lines.every((line) => Math.hypot(textWidth(line, size, 600), lines.length * size) < 2 * r - 4);
  // A remark in brackets gets a line of its own.
  const full = [...data.label.split(/ (?=\()/), share];
  const wrapped = [...data.label.split(/ (?=\(|\d[\d.]*$)/), share];
  const lines = [full, wrapped, [data.short, share], [data.short]].find(fits) ?? [];
  return { lines, size, isNamed: lines.join(" ").startsWith(data.label) };
}

function caption(bubble, share) {
  const [{ x, y, data }, { lines, size }] = [bubble, labelInside(bubble, share)];
  return lines.map((line, index) =>
    svg(
      "text",
      {
        x,
        y: y + (index - (lines.length - 1) / 2) * size * 1.2,
        dy: "0.35em",
        fill: textColourOn(data.colour),
        "font-size": size,
        "font-weight": index ? 400 : 600,
      },
      line,
    ),
  );
}

/**
 * Name tags: one on the bubble `tagged`, and one above or below each family's ring, if it fits
 * without covering another tag or bubble.
 */
function tags(families, tagged, share, chartWidth) {
  function tagAt(text, middle, y) {
    const width = textWidth(text, 12, 600) + 14;
    const x = Math.max(width / 2 + 1, Math.min(chartWidth - width / 2 - 1, middle));
    return { text, x, y, width };
  }
  const name = tagged && `${clipped(tagged.data.label, chartWidth - 90, 12)} ${share(tagged)}`;
  const placed = tagged ? [tagAt(name, tagged.x, tagged.y)] : [];
  for (const family of families.filter(({ children }) => children.length > 1)) {
    const otherBubbles = families.flatMap((other) => (other === family ? [] : other.children));
    const isFree = ({ x, y, width }) =>
      placed.every(
        (tag) => Math.abs(tag.x - x) > (tag.width + width) / 2 || Math.abs(tag.y - y) > TAG_HEIGHT,
      ) &&
      otherBubbles.every(
        (bubble) =>
          bubble.r < SMALLEST_TEXT ||
          Math.hypot(Math.max(0, Math.abs(bubble.x - x) - width / 2), bubble.y - y) > bubble.r + 2,
      );
    const tag = [`${family.data.label} ${share(family)}`, family.data.label]
      .flatMap((text) =>
        [-1, 1].map((side) => tagAt(text, family.x, family.y + side * (family.r + 5))),
      )
      .find((candidate) => candidate.width < 5 * family.r && isFree(candidate));
    if (tag) placed.push(tag);
  }
  return placed.map(({ text, x, y, width }) =>
    svg(
      "g",
      { transform: `translate(${x},${y})` },
      svg("rect.tag", { x: -width / 2, y: -TAG_HEIGHT / 2, width, height: TAG_HEIGHT, rx: 9 }),
      svg("text", { dy: "0.35em", "font-weight": 600 }, text),
    ),
  );
}
