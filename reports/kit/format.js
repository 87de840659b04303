// Numbers as the page writes them. A share is a percentage.
import { d3 } from "./d3.js";
import { html } from "./dom.js";

export const count = d3.format(",");
/** Views or people. People can be fractional, as each is split among their browsers. */
export const amount = (number) =>
  number > 0 && number < 0.1 ? "<0.1" : d3.format(",.1~f")(number);
export const compact = new Intl.NumberFormat("en", {
  notation: "compact",
  maximumFractionDigits: 2,
}).format;
export const counted = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
export const shareOf = (part, whole) => (whole ? (100 * part) / whole : null);
/** Rounds for a download, to the six decimals that the reports give. */
export const rounded = (number) => (number == null ? null : Number(number.toFixed(6)));
export const listed = (items) => new Intl.ListFormat("en-GB").format(items);

/** One decimal, but never rounded to 0% or 100%. */
export function percent(share) {
  if (share == null) return "–";
  if (share === 0 || share === 100) return `${share}%`;
  if (share < 0.1) return "<0.1%";
  return share > 99.9 && share < 100 ? ">99.9%" : `${d3.format(",.1f")(share)}%`;
}

/** A rise or fall in `unit`, "%" or " pts". */
export function change(amount, unit) {
  if (amount == null) return "–";
  const size = Math.abs(amount);
  if (size < 1e-9) return html("span.change.level", {}, "No change");
  const text = unit === "%" ? percent(size) : `${size < 0.1 ? "<0.1" : size.toFixed(1)}${unit}`;
  const [arrow, word] = amount > 0 ? ["↑", "up"] : ["↓", "down"];
  return html(
    `span.change.${size < 0.1 ? "level" : word}`,
    {},
    html("span", { role: "img", "aria-label": word }, arrow),
    ` ${text}`,
  );
}
