// Save a card's rows as CSV or JSON, or its chart as SVG. Each file states its range and gaps.
import { described } from "./about.js";
import { d3 } from "./d3.js";
import { html } from "./dom.js";
import { svgFile } from "./svg-file.js";
import { inOrderOf } from "./table.js";

/** A number given as text, which is written with every digit. */
export class Exact {
  constructor(digits) {
    this.toString = () => digits;
  }
}

function save(filename, type, text) {
  const url = URL.createObjectURL(new Blob([text], { type }));
  html("a", { href: url, download: filename }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}

/**
 * Buttons for `records`, or a function that fetches them, and for a `chart`. Records take the order
 * of the card's table, and `shape` then flattens each. `about` is passed to `described`, and
 * `only` adds the card's own filters. A chart's `title` is by default the card's.
 */
export function downloads({ name, about, only = [], label, records, shape, chart, title }) {
  const { fileName, columns, caption } = described({
    ...about,
    filters: [...only, ...(about.filters ?? [])],
  });
  const isFetched = typeof records === "function";
  const problem = html("span", { role: "alert" });

  async function rowsOf(card) {
    const ordered = inOrderOf(card, isFetched ? await records() : records);
    const flat = shape ? ordered.map((row) => shape(row)) : ordered;
    // Give each row every column. A row's own column wins over a descriptive one of the same name.
    const blank = Object.fromEntries(flat.flatMap(Object.keys).map((column) => [column, null]));
    return flat.map((row) => ({ ...blank, ...columns, ...row }));
  }
  const picture = (card) =>
    svgFile(chart, {
      title: title ?? card.querySelector("h2").textContent,
      above: caption.filter(Boolean),
      below: footnotesOf(card),
    });
  function button(form, type, write) {
    async function onclick({ target }) {
      try {
        save(`${fileName(name)}.${form.toLowerCase()}`, type, await write(target.closest(".card")));
        problem.remove();
      } catch (error) {
        problem.textContent = error.message;
        target.parentNode.append(problem);
      }
    }
    const attributes = { type: "button", "aria-label": `Download ${label} as ${form}`, onclick };
    return html("button.download", attributes, form);
  }
  return html(
    "div.downloads",
    {},
    "Download",
    chart && button("SVG", "image/svg+xml", picture),
    (isFetched || records?.length > 0) && [
      button("CSV", "text/csv", async (card) => csvText(await rowsOf(card))),
      button("JSON", "application/json", async (card) => jsonText(await rowsOf(card))),
    ],
  );
}

/** The card's footnotes as text, without the usage hints. */
const footnotesOf = (card) =>
  [...card.querySelectorAll(".footnotes p")]
    .map(({ childNodes }) =>
      [...childNodes]
        .filter((node) => !node.matches?.(".hint"))
        .map((node) => node.textContent)
        .join(""),
    )
    .filter(Boolean);

function csvText(records) {
  // A spreadsheet would run text that starts like a formula.
  const cell = (value) =>
    typeof value === "string" && /^(\s*[=+\-@]|[\t\r])/.test(value) ? `'${value}` : value;
  const rows = [Object.keys(records[0]), ...records.map(Object.values)];
  const text = `${d3.csvFormatRows(rows.map((row) => row.map(cell)))}\n`;
  // Without a byte-order mark, Excel shows São Paulo as SÃ£o Paulo.
  return /\P{ASCII}/u.test(text) ? `\ufeff${text}` : text;
}

function jsonText(records) {
  const pair = ([name, value = null]) =>
    `${JSON.stringify(name)}: ${value instanceof Exact ? value : JSON.stringify(value)}`;
  const lines = records.map((record) => `  {${Object.entries(record).map(pair).join(", ")}}`);
  return `[\n${lines.join(",\n")}\n]\n`;
}
