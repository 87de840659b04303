// The page's one tooltip, for the mouse, a finger and the keyboard alike.
import { swatch } from "./colours.js";
import { html, nodes } from "./dom.js";

const GAP = 14;
const box = document.getElementById("tooltip");
// After a touch, `{target, before}`: the targets of this tap and the previous one. Otherwise null.
let tap = null;

export const isTouch = (event) => event.pointerType === "touch";

/** `rows` are `{colour, label, values}`. `x` and `y` are viewport coordinates. */
export function showTooltip({ x, y }, { title, rows = [], note }) {
  const line = ({ colour, label, values }) =>
    html(
      "tr",
      {},
      html("td", {}, colour && swatch(colour), label),
      values.map((value) => html("td", {}, value)),
    );
  box.replaceChildren(
    ...nodes([
      html("strong", {}, title),
      rows.length > 0 && html("table", {}, rows.map(line)),
      note && html("p", {}, note),
    ]),
  );
  const { width, height } = box.getBoundingClientRect();
  const left = x + GAP + width < document.documentElement.clientWidth ? x + GAP : x - GAP - width;
  box.style.left = `${Math.max(4, left)}px`;
  box.style.top = `${Math.max(4, Math.min(y + GAP, innerHeight - height - 4))}px`;
}

export function hideTooltip() {
  box.replaceChildren();
}

/**
 * Attributes that give an element the tooltip that `describe()` returns. A first tap only shows it,
 * and a second follows the element's link or calls `onChoose`.
 */
export const withTooltip = (describe, onChoose) => ({
  onpointermove(event) {
    event.stopPropagation();
    if (!isTouch(event)) showTooltip(event, describe());
  },
  onpointerleave: (event) => isTouch(event) || hideTooltip(),
  onclick(event) {
    if (!tap || tap.before === event.target) return onChoose?.();
    event.preventDefault();
    event.stopPropagation();
    tap.target = event.target;
    const details = describe();
    const again = (onChoose || event.target.closest("a")) && "Tap again to choose it.";
    showTooltip(event, { ...details, note: [details.note, again].filter(Boolean).join(" ") });
  },
  // A custom event, because Chrome makes any SVG shape with a focus listener a tab stop.
  ondescribe(event) {
    event.stopPropagation();
    const { x, y, width, height } = event.target.getBoundingClientRect();
    showTooltip({ x: x + width / 2, y: y + height / 2 }, describe());
  },
});

function onpointerdown(event) {
  tap = isTouch(event) ? { before: tap?.target } : null;
  if (tap) hideTooltip();
}

addEventListener("pointerdown", onpointerdown, true);
addEventListener("keydown", (event) => {
  tap = null;
  if (event.key === "Escape") hideTooltip();
});
addEventListener("focusin", ({ target }) => {
  if (target.matches(":focus-visible")) {
    target.dispatchEvent(new Event("describe", { bubbles: true }));
  }
});
// `pointercancel` fires when a touch turns into a scroll.
for (const type of ["focusout", "wheel", "pointercancel"]) {
  addEventListener(type, hideTooltip, { passive: true });
}
