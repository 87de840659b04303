// A table that sorts by any column, keeping its order in the URL.

import { html } from "./dom.js";
import { count } from "./format.js";
import { rovingTabindex } from "./roving-tabindex.js";
import { go, href, param } from "./state.js";

const collator = new Intl.Collator("en", { numeric: true });
// How each table on the page sorts its rows, for its downloads.
const sorters = new WeakMap();

/**
 * A column is `{key, label, isNumber, cell(row)}` and sorts by `row[key]`; the first names the row.
 * `sort` is the default order, with "-" for descending. `last` rows and the `total` stay at the
 * bottom. `filter(row)` gives the parameters that a click on the row sets, if any.
 */
export function table({ id, label, columns, rows, sort, last = [], total, filter }) {
  const name = `${id}_sort`;
  const keyOf = (order) => order?.replace(/^-/, "");
  const order = columns.some(({ key }) => key === keyOf(param(name))) ? param(name) : sort;
  const sortKey = keyOf(order);
  const direction = order.startsWith("-") ? -1 : 1;

  function heading({ key, label, isNumber }) {
    const descends = key === sortKey ? direction > 0 : isNumber;
    const onclick = () => go({ [name]: descends ? `-${key}` : key });
    return html(
      isNumber ? "th.number" : "th",
      {
        scope: "col",
        "aria-sort": key === sortKey && (direction > 0 ? "ascending" : "descending"),
      },
      html("button", { type: "button", "data-key": `${name} ${key}`, onclick }, label),
    );
  }

  function line(row) {
    const [first, ...others] = columns;
    const content = (column) => (column.cell ? column.cell(row) : row[column.key]);
    const changes = row !== total && filter?.(row);
    const link =
      changes &&
      html("a", { href: href(changes), "data-key": `${id} ${row[first.key]}` }, content(first));
    return html(
      changes ? "tr.clickable" : "tr",
      { onclick: changes ? (event) => event.target.closest("a") || go(changes) : null },
      html("th", { scope: "row" }, link || content(first)),
      others.map((column) => html(column.isNumber ? "td.number" : "td", {}, content(column))),
    );
  }

  const isLast = (row) => row === total || last.includes(row);
  const sorted = (some) => [
    ...some
      .filter((row) => !isLast(row))
      .sort((a, b) => compare(a[sortKey], b[sortKey], direction)),
    ...some.filter(isLast),
  ];
  const element = html(
    "table",
    { "aria-label": label },
    html("thead", {}, html("tr", {}, columns.map(heading))),
    html("tbody", {}, sorted([...rows, ...last]).map(line)),
    total && html("tfoot", {}, line(total)),
  );
  sorters.set(element, sorted);
  return scrolling(label, element);
}

/** The rows in the order of the card's table, if it has one. They may be more than it shows. */
export const inOrderOf = (card, rows) => sorters.get(card.querySelector("table"))?.(rows) ?? rows;

/** `{kept, tail, toggle}`: the first `most` rows, the rest, and a link that shows them all. */
export function foldedTail(name, rows, most) {
  // Hiding a single row would save no space.
  if (rows.length <= most + 1) return { kept: rows, tail: [] };
  const end = param(name) === "shown" ? rows.length : most;
  return { kept: rows.slice(0, end), tail: rows.slice(end), toggle: tailToggle(name, rows.length) };
}

export function tailToggle(name, length) {
  const showsAll = param(name) === "shown";
  const link = { href: href({ [name]: showsAll ? null : "shown" }), "data-key": name };
  return html("a.more", link, showsAll ? "Show fewer" : `Show all ${count(length)}`);
}

/** Lets a table that is too large scroll, and makes it one stop for the keyboard. */
export const scrolling = (label, content) =>
  rovingTabindex(html("div.scrolling", { role: "group", "aria-label": label }, content), "tbody a");

function compare(a, b, direction) {
  if (a == null || b == null) return (a == null) - (b == null);
  return direction * (typeof a === "number" ? a - b : collator.compare(a, b));
}
