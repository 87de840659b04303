// Controls that read and write the URL.

import { html } from "./dom.js";
import { rovingTabindex } from "./roving-tabindex.js";
import { go, href } from "./state.js";

/** A row of buttons. `options` is `{value: label}`; `changes(value)` gives the new parameters. */
export function segments({ label, options, value, changes }) {
  const group = html(
    "div.segments",
    { role: "group", "aria-label": label },
    Object.entries(options).map(([option, text]) =>
      html(
        "button",
        {
          type: "button",
          "aria-pressed": String(option === value),
          "data-key": `${label} ${option}`,
          onclick: () => go(changes(option)),
        },
        text,
      ),
    ),
  );
  return rovingTabindex(group, "[aria-pressed=true]");
}

/** `options` are <option> elements. A redraw keeps the menu open if they have not changed. */
export function select({ label, key, options, onChoose }) {
  function onchange() {
    // The selection now differs from the markup, so the next redraw must replace the element.
    field.removeAttribute("data-keep");
    onChoose(field.value);
  }
  const field = html("select", { "aria-label": label, "data-key": key, onchange }, options);
  field.dataset.keep = field.outerHTML;
  return field;
}

/** A menu for the parameter `name`, whose first entry, `all`, removes it. */
export const menu = ({ label, name, all, options, value }) =>
  select({
    label,
    key: name,
    options: [
      html("option", { value: "" }, all),
      options.map((each) => html("option", { value: each, selected: each === value }, each)),
    ],
    onChoose: (chosen) => go({ [name]: chosen || null }),
  });

export function checkbox({ label, name, checked }) {
  const onchange = (event) => go({ [name]: event.target.checked || null });
  const box = html("input", { type: "checkbox", checked, "data-key": name, onchange });
  return html("label.checkbox", {}, box, label);
}

/** An active filter, which a click removes. */
export const chip = (label, changes) =>
  html(
    "a.chip",
    { href: href(changes), "aria-label": `Remove the filter ${label}` },
    html("span", {}, label),
    html("span.cross", { "aria-hidden": "true" }, "×"),
  );
