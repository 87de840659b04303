// The browsers in the way of the chosen features.
import { report } from "../../kit/api.js";
import { card, empty, footnotes } from "../../kit/card.js";
import { colourOf, swatch } from "../../kit/colours.js";
import { d3 } from "../../kit/d3.js";
import { html } from "../../kit/dom.js";
import { downloads } from "../../kit/download.js";
import { amount, count, listed, percent, shareOf } from "../../kit/format.js";
import { foldedTail, table } from "../../kit/table.js";
import { VIEWS } from "../../kit/unit.js";
import { LEVELS } from "./levels.js";
import { nameOf } from "./question.js";

const ROWS = 6;

export const obstaclesCard = ({ features, counts, unit, query, caption, about, subject }) =>
  card({
    id: "obstacles",
    title: "Browsers in the way",
    subtitle: `${subject} · ${caption}`,
    size: "half",
    async content() {
      const all = await report("support-browsers", query);
      if (!all.length)
        return empty("No browser is in the way", `All ${unit.id} have full support.`);
      const names = new Map(features.map((each) => [each.feature, nameOf(each)]));
      const lines = all.map((row) => ({
        ...row,
        record: row,
        views: row[unit.id],
        label: labelOf(row),
        lacks: features.length > 1 && row.lacking?.split(" ").map((id) => names.get(id)),
      }));
      const { kept, tail, toggle } = foldedTail("tail", lines, ROWS);
      const sum = (label, rows) => {
        const views = d3.sum(rows, (row) => row[unit.id]);
        return { label, views, share: shareOf(views, counts.total) };
      };
      return [
        table({
          id: "obstacles",
          label: "Browsers in the way",
          columns: columns(unit),
          rows: kept,
          last: tail.length ? [sum(`Other (${count(tail.length)} more)`, tail)] : [],
          total: sum("Total", all),
          sort: "-views",
        }),
        toggle,
        footnotes([
          `Shares are of all ${unit === VIEWS ? "views by " : ""}people. Needs is the engine's first version with full support.`,
          ...(kept.some(isVersionless)
            ? ["Version hidden: the browser does not tell which version of its engine it runs."]
            : []),
          ...(kept.some((row) => row.engine_version?.endsWith("+"))
            ? ["A version with + is the least that the browser can be: it hides the real one."]
            : []),
        ]),
        downloads({
          name: "support-browsers",
          about,
          only: [subject],
          label: "the browsers",
          records: lines,
          shape: (line) => line.record,
        }),
      ];
    },
  });

const isVersionless = (row) => row.engine != null && row.engine_version == null;

/** The version is the engine's, so the engine is named too if its name differs. */
function labelOf({ browser_name: browser, engine, engine_version: version }) {
  if (engine == null) return browser;
  if (version == null) return `${browser} (version hidden)`;
  return engine.startsWith(browser) ? `${engine} ${version}` : `${browser} (${engine} ${version})`;
}

const columns = (unit) => [
  {
    key: "label",
    label: "Browser",
    cell: (row) => [
      row.level && swatch(colourOf(row.browser_name)),
      row.label,
      row.level &&
        html(
          "span.about",
          {},
          row.level === "unknown" ? "Support unknown" : LEVELS[row.level].label,
          row.lacks && `: ${listed(row.lacks)}`,
        ),
    ],
  },
  {
    key: "supported_from",
    label: "Needs",
    isNumber: true,
    cell: (row) => row.level && (row.supported_from ?? "–"),
  },
  { key: "views", label: unit.title, isNumber: true, cell: (row) => amount(row.views) },
  { key: "share", label: "Share", isNumber: true, cell: (row) => percent(row.share) },
];
