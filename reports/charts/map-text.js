// The map's text: city labels, the list of places without coordinates, and the size legend.
import { d3 } from "../kit/d3.js";
import { clipped, svg, textWidth } from "../kit/dom.js";
import { compact } from "../kit/format.js";

export const MIN_RADIUS = 3;
export const UNLOCATED_WIDTH = 124;
const ALWAYS_NAMED = 3;

/**
 * Labels for the first pies of `shown`, placed so as to cover no pie and no other label. The first
 * few that have a `mark` (a failure figure) matter most, so their labels may cover a pie.
 */
export function labels(shown, width, height) {
  const pies = shown.map(({ at: [x, y], r }) => [x - r, y - r, x + r, y + r]);
  const names = [];
  const clears = (boxes, [left, top, right, bottom]) =>
    boxes.every((box) => right < box[0] || left > box[2] || bottom < box[1] || top > box[3]);
  const needed = shown.filter(({ place }) => place.mark).slice(0, ALWAYS_NAMED);
  return [...new Set([...needed, ...shown.slice(0, 60)])].flatMap((each) => {
    const {
      place,
      at: [x, y],
      r,
    } = each;
    const text = [clipped(place.name, 130, 11), place.mark].filter(Boolean).join(" ");
    const length = textWidth(text, 11, 550);
    const centred = Math.max(3, Math.min(width - length - 3, x - length / 2));
    const spots = [
      [x + r + 4, y - 6],
      [x - r - 4 - length, y - 6],
      [centred, y + r + 2],
      [centred, y - r - 15],
    ]
      .map(([left, top]) => [left, top, left + length, top + 12])
      .filter(
        ([left, top, right, bottom]) => Math.min(left, top, width - right, height - bottom) > 2,
      )
      .filter((box) => clears(names, box));
    const spot = spots.find((box) => clears(pies, box)) ?? (needed.includes(each) && spots[0]);
    if (!spot) return [];
    names.push(spot);
    const halo = { "paint-order": "stroke", "stroke-width": 3, "stroke-linejoin": "round" };
    return svg("text.place-name", { x: spot[0], y: spot[1] + 10, ...halo }, text);
  });
}

export function unlocatedList(places, { width, top, markerOf, radiusOf }) {
  if (!places.length) return { node: null, height: 0 };
  const across = Math.floor(width / UNLOCATED_WIDTH);
  const maxRadius = Math.max(10, d3.max(places, radiusOf));
  const items = places.map((place, index) => {
    const x = (index % across) * UNLOCATED_WIDTH + maxRadius + 2;
    const y = top + 32 + maxRadius + Math.floor(index / across) * (2 * maxRadius + 8);
    markerOf(place).setAttribute("transform", `translate(${x},${y})`);
    const name = clipped(place.name, UNLOCATED_WIDTH - 2 * maxRadius - 14, 12);
    return [markerOf(place), svg("text", { x: x + maxRadius + 6, y: y + 4 }, name)];
  });
  const heading = svg("text.legend", { y: top + 22 }, "Not on the map, for want of a city");
  const height = 30 + Math.ceil(places.length / across) * (2 * maxRadius + 8);
  return { node: svg("g.unlocated", {}, heading, items), height };
}

/** The legend of pie sizes, right-aligned at `right`, or left-aligned if that is 0. */
export function sizeKey(scale, unit, right, top) {
  const round = scale.ticks(4).findLast(Number.isInteger) || 1;
  const values = [round / 10, round].filter((v) => Number.isInteger(v) && scale(v) >= MIN_RADIUS);
  const maxRadius = Math.max(11, scale(round));
  let x = 1;
  const items = values.map((value) => {
    const [r, text] = [scale(value), `${compact(value)} ${unit}${value === 1 ? "" : "s"}`];
    const item = [
      svg("circle.rim", { cx: x + r, cy: maxRadius, r }),
      svg("text", { x: x + 2 * r + 6, y: maxRadius + 4 }, text),
    ];
    x += 2 * r + 22 + textWidth(text, 12);
    return item;
  });
  const transform = `translate(${right && right - x + 12},${top})`;
  return { node: svg("g.legend", { transform }, items), height: 2 * maxRadius + 2 };
}
