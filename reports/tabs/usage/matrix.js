// Browsers against operating systems, shaded by share of views.
import { report } from "../../kit/api.js";
import { card, footnotes, hint } from "../../kit/card.js";
import { colourOf, swatch } from "../../kit/colours.js";
import { d3 } from "../../kit/d3.js";
import { html } from "../../kit/dom.js";
import { downloads } from "../../kit/download.js";
import { percent, rounded, shareOf } from "../../kit/format.js";
import { href } from "../../kit/state.js";
import { scrolling } from "../../kit/table.js";
import { withTooltip } from "../../kit/tooltip.js";
import { fold, LEADING, RESET_DETAIL, summed, totalOf } from "./dimensions.js";

const TITLE = "Browser by operating system";
// The darkest cell's percentage of the accent colour, under which its text stays legible.
const DARKEST = 52;

export const matrixCard = (scope) =>
  card({
    id: "matrix",
    title: TITLE,
    subtitle: scope.caption,
    async content() {
      const { unit, query } = scope;
      const rows = (await report("matrix", query)).map((row) => ({ ...row, views: row[unit.id] }));
      const browsers = axis(rows, "browser_name");
      const systems = axis(rows, "os_name");
      const cells = d3
        .flatRollup(
          rows,
          totalOf,
          (row) => (browsers.includes(row.browser_name) ? row.browser_name : null),
          (row) => (systems.includes(row.os_name) ? row.os_name : null),
        )
        .map(([browser, os, views]) => ({ browser, os, views }));
      const total = totalOf(cells);
      return [
        scrolling(TITLE, grid(cells, browsers, systems, unit)),
        footnotes([
          [
            `Each cell is a share of all the ${unit.id} shown.`,
            hint("Click one to filter the page."),
          ],
        ]),
        downloads({
          name: "matrix",
          about: scope.about,
          label: "the matrix",
          records: cells.map(({ browser, os, views }) => ({
            browser: nameOf(browser),
            os: nameOf(os),
            [unit.id]: rounded(views),
            share: rounded(shareOf(views, total)),
          })),
        }),
      ];
    },
  });

const nameOf = (name) => name ?? "Other";

/** The leading names, then null if the rest are folded. */
function axis(rows, column) {
  const [kept, tail] = fold(summed(rows.map((row) => ({ ...row, name: row[column] }))), LEADING);
  return [...kept.map(({ name }) => name), ...(tail.length ? [null] : [])];
}

function grid(cells, browsers, systems, unit) {
  const total = totalOf(cells);
  const strength = d3.scaleSqrt([0, d3.max(cells, ({ views }) => views)], [3, DARKEST]);
  const sum = (test) => percent(shareOf(totalOf(cells.filter(test)), total));
  const link = (changes, attributes, ...content) =>
    Object.values(changes).includes(null)
      ? html("span", {}, content)
      : html("a", { href: href({ ...changes, ...RESET_DETAIL }), ...attributes }, content);
  const heading = (scope, filter, name) =>
    html("th", { scope }, link({ [filter]: name }, {}, swatch(colourOf(name)), nameOf(name)));

  function cell(browser, os) {
    const views = cells.find((each) => each.browser === browser && each.os === os)?.views;
    if (!views) return html("td.none", {}, "–");
    const title = `${nameOf(browser)} on ${nameOf(os)}`;
    const share = percent(shareOf(views, total));
    const rows = [{ label: `${share} of ${unit.id}`, values: [unit.counted(views)] }];
    const tooltip = withTooltip(() => ({ title, rows }));
    const background = `color-mix(in srgb, var(--heat) ${strength(views)}%, var(--surface))`;
    return html(
      "td.heat",
      { style: { background }, ...tooltip },
      link({ browser, os }, { "aria-label": `${title}: ${share}`, ...tooltip }, share),
    );
  }

  const head = [
    html("th", { scope: "col" }, "Browser"),
    systems.map((os) => heading("col", "os", os)),
    html("th", { scope: "col" }, "All"),
  ];
  const body = browsers.map((browser) => [
    heading("row", "browser", browser),
    systems.map((os) => cell(browser, os)),
    html(
      "td.sum",
      {},
      sum((each) => each.browser === browser),
    ),
  ]);
  const foot = [
    html("th", { scope: "row" }, "All"),
    systems.map((os) =>
      html(
        "td.sum",
        {},
        sum((each) => each.os === os),
      ),
    ),
    html("td.sum", {}, "100%"),
  ];
  const line = (content) => html("tr", {}, content);
  return html(
    "table.matrix",
    { "aria-label": TITLE },
    html("thead", {}, line(head)),
    html("tbody", {}, body.map(line)),
    html("tfoot", {}, line(foot)),
  );
}
