// A titled box that is loading, has failed, or shows its content.
import { ReportError } from "./api.js";
import { html, isTouchScreen, nodes } from "./dom.js";
import { rememberFocus, restoreFocus } from "./focus.js";
import { LoadError } from "./lazy.js";
import { released } from "./press.js";
import { go, param } from "./state.js";

const MIN_WIDTH = 100;

// A custom element, to learn when a card is attached to the document.
customElements.define(
  "card-body",
  class extends HTMLElement {
    connectedCallback() {
      // Wait until its sibling cards are attached too, since they affect its width.
      queueMicrotask(() => this.dispatchEvent(new Event("attach")));
    }
  },
);

/**
 * `content(card)` is called once the card is attached, and resolves to nodes. `card.width` is the
 * width for a chart. `size` is "full", "half" or "tile". Each redraw makes new cards, so a late
 * reply goes to a detached card and is never shown.
 */
export function card({ id, title, subtitle, controls, size = "full", content }) {
  const body = html("card-body.card-body", {}, placeholder(id));
  const section = html(
    `section.card.${size}`,
    { id, tabindex: -1, "aria-labelledby": `${id}-title`, "aria-busy": "true" },
    html(
      "header",
      {},
      html(
        "div",
        {},
        html("h2", { id: `${id}-title` }, title),
        subtitle && html("p", {}, subtitle),
      ),
      controls && html("div.controls", {}, controls),
    ),
    body,
  );
  const handle = {
    get width() {
      // A window that is being resized may briefly have zero width.
      return Math.max(MIN_WIDTH, body.clientWidth);
    },
  };
  async function fill() {
    let children;
    try {
      children = await content(handle);
    } catch (error) {
      children = failure(error);
    }
    await released();
    if (!section.isConnected) return;
    rememberFocus();
    body.replaceChildren(...nodes(children));
    section.ariaBusy = "false";
    restoreFocus();
  }
  body.addEventListener("attach", fill, { once: true });
  return section;
}

/** An inert copy of the card's last content, which prevents layout shift while it loads. */
function placeholder(id) {
  const last = document.querySelector(`#${CSS.escape(id)} > .card-body`);
  if (!last) return html("p.state", {}, "Loading…");
  return [...last.childNodes].map((node) => node.cloneNode(true));
}

/** Says why there is nothing to show, and what to do. */
export const empty = (headline, advice, ...actions) =>
  html("div.state", {}, html("strong", {}, headline), html("p", {}, advice), actions);

export function failure(error) {
  if (!(error instanceof ReportError)) reportError(error.cause ?? error);
  const message = empty("This could not be shown", error.message, remedyFor(error));
  return html("div", { role: "alert" }, message);
}

function remedyFor(error) {
  const button = (text, onclick) => html("button.button", { type: "button", onclick }, text);
  if (error instanceof LoadError) return button("Reload the page", () => location.reload());
  if (error.status !== 400) return button("Try again", () => go({}));
  const tab = param("tab");
  const href = `?${new URLSearchParams(tab ? { tab } : {})}`;
  return html("a.button", { href }, "Open the default report");
}

/** A full-width message. `tone` is "info" or "warning". */
export const notice = (tone, ...content) => html(`p.notice.${tone}`, { role: "note" }, content);

export const footnotes = (lines) =>
  lines.length > 0 &&
  html(
    "div.footnotes",
    {},
    lines.map((line) => html("p", {}, line)),
  );

/** A usage hint, which is not printed. Touch screens get `forTouch` instead. */
export const hint = (text, forTouch = text.replace(/^Click/, "Tap")) =>
  html("span.hint", {}, ` ${isTouchScreen() ? forTouch : text}`);

/** The body of a tile: one large figure, and the lines below it. */
export const figure = (value, ...lines) => [
  html("p.figure", {}, value),
  lines.filter(Boolean).map((line) => html("p.detail", {}, line)),
];
