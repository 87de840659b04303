// The table of families or versions, with their change against the period before.
import { card, footnotes, hint } from "../../kit/card.js";
import { colourOf, swatch } from "../../kit/colours.js";
import { html } from "../../kit/dom.js";
import { downloads } from "../../kit/download.js";
import { amount, change, count, percent, rounded, shareOf } from "../../kit/format.js";
import { param } from "../../kit/state.js";
import { table, tailToggle } from "../../kit/table.js";
import { sharesAgainstBefore } from "./changes.js";
import { explanations, filterOf, fold, keyOf, LEADING, labelOf, totalOf } from "./dimensions.js";
import { detailChoice } from "./scope.js";

export function rankingCard(scope) {
  const { dimension, unit, query } = scope;
  const fallback = query[dimension.id] ? "versions" : "families";
  const { versions, control } = detailChoice(scope, "rows", "Rows of the table", fallback);
  const showsAll = param("tail") === "shown";
  return card({
    id: "ranking",
    title: `Share of ${unit.id}`,
    subtitle: scope.caption,
    size: "half",
    controls: control,
    async content() {
      const shares = await sharesAgainstBefore(scope, dimension, versions);
      const { changeOf, isCompared, note } = shares;
      // Rows that had views only in the previous period are listed too, so changes sum to zero.
      const rows = [...shares.rows, ...shares.vanished];
      const total = totalOf(rows);
      // The other cards have no vanished rows, and Other must be the same figure as theirs.
      const most = fold(shares.rows, LEADING)[1].length ? LEADING : LEADING + 1;
      const [kept, tail] = fold(rows, showsAll ? Infinity : most);
      const line = (row, label, test) => ({
        ...row,
        label,
        share: shareOf(row.views, total),
        change: changeOf(test),
      });
      const lines = kept.map((row) =>
        line(row, labelOf(dimension, row), (each) => keyOf(each) === keyOf(row)),
      );
      const keys = new Set(kept.map(keyOf));
      const other = { name: null, version: null, views: totalOf(tail) };
      const last = tail.length
        ? [
            line(
              other,
              `Other${versions ? " versions" : ""} (${count(tail.length)} more)`,
              (row) => !keys.has(keyOf(row)),
            ),
          ]
        : [];
      return [
        table({
          id: "ranking",
          label: `${dimension.plural} by share of ${unit.id}`,
          columns: columns(dimension, unit, isCompared),
          rows: lines,
          last,
          total: { label: "Total", views: total, share: 100, isTotal: true },
          sort: "-views",
          filter: (row) => row.name != null && row.views > 0 && filterOf(dimension, row),
        }),
        fold(rows, most)[1].length > 0 && tailToggle("tail", rows.length),
        footnotes([[note, hint("Click a row to filter the page.")], ...explanations(kept)]),
        downloads({
          name: versions ? `${dimension.report} by version` : dimension.report,
          about: scope.about,
          label: "the table",
          records: [...lines, ...last],
          shape: (row) => ({ ...record(row, unit, versions), change_note: note }),
        }),
      ];
    },
  });
}

function columns(dimension, unit, isCompared) {
  const meter = ({ name, share }) => {
    const style = { width: `${share}%`, background: colourOf(name) };
    return html("span.meter", {}, share > 0 && html("span", { style }));
  };
  return [
    {
      key: "label",
      label: dimension.label,
      cell: (row) => [!row.isTotal && swatch(colourOf(row.name)), row.label],
    },
    { key: "views", label: unit.title, isNumber: true, cell: (row) => amount(row.views) },
    {
      key: "share",
      label: "Share",
      isNumber: true,
      cell: (row) => [!row.isTotal && meter(row), html("span.share", {}, percent(row.share))],
    },
    isCompared && {
      key: "change",
      label: "Change",
      isNumber: true,
      cell: (row) => !row.isTotal && change(row.change, " pts"),
    },
  ].filter(Boolean);
}

const record = (row, unit, versions) => ({
  name: row.name ?? "Other",
  ...(versions && { version: row.version }),
  [unit.id]: rounded(row.views),
  share: rounded(row.share),
  change_in_points: rounded(row.change),
});
