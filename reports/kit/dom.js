// Make elements. A string child is always text, never markup.
export const FONT = 'Inter, system-ui, -apple-system, "Segoe UI", Roboto, sans-serif';
const TOOLBAR = ".toolbar";
const canvasContext = document.createElement("canvas").getContext("2d");

/** `html("button.quiet", {onclick, title, style: {width}}, ...children)` */
export const html = (selector, attributes, ...children) =>
  make("http://www.w3.org/1999/xhtml", selector, attributes, children);

export const svg = (selector, attributes, ...children) =>
  make("http://www.w3.org/2000/svg", selector, attributes, children);

function make(namespace, selector, attributes, children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElementNS(namespace, tag);
  if (classes.length) element.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (value == null || value === false) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    // The content security policy allows styles through the object model alone.
    else if (name === "style") Object.assign(element.style, value);
    else element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...nodes(children));
  return element;
}

/** Flattens nested lists, and drops the falsy values that `condition && node` leaves. */
export const nodes = (content) =>
  [content].flat(Infinity).filter((node) => node != null && node !== false && node !== "");

/**
 * Like `replaceChildren`, but keeps some children attached, so that typing continues and menus stay
 * open. A child is kept if it is passed again, or if a new one has the same `data-keep`. A toolbar
 * is always kept, and its children are updated in the same way.
 */
export function updateChildren(parent, content) {
  const unmatched = new Set(parent.children);
  const wanted = nodes(content).map((node) => {
    const existing = keyOf(node) && [...unmatched].find((child) => keyOf(child) === keyOf(node));
    if (!existing) return node;
    unmatched.delete(existing);
    if (keyOf(node) === TOOLBAR) updateChildren(existing, [...node.childNodes]);
    return existing;
  });
  for (const child of [...parent.childNodes]) if (!wanted.includes(child)) child.remove();
  wanted.forEach((node, index) => {
    const present = parent.childNodes[index] ?? null;
    if (node !== present) parent.insertBefore(node, present);
  });
}

const keyOf = (node) => (node.matches?.(TOOLBAR) ? TOOLBAR : node.dataset?.keep);

export const isTouchScreen = () => matchMedia("(pointer: coarse)").matches;

export function textWidth(text, size, weight = 400) {
  canvasContext.font = `${weight} ${size}px ${FONT}`;
  return canvasContext.measureText(text).width;
}

/** The text, cut with an ellipsis if it is wider than `width`. */
export function clipped(text, width, size) {
  if (textWidth(text, size) <= width) return text;
  const letters = [...text].slice(0, 200);
  while (letters.length && textWidth(`${letters.join("")}…`, size) > width) letters.pop();
  return `${letters.join("")}…`;
}
