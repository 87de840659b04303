// The cards shown before a search: headline figures, and the features near the threshold.
import { report } from "../../kit/api.js";
import { card, empty, figure, footnotes, hint } from "../../kit/card.js";
import { comparison } from "../../kit/comparison.js";
import { downloads } from "../../kit/download.js";
import { change, count, percent, shareOf } from "../../kit/format.js";
import { foldedTail, table } from "../../kit/table.js";
import { VIEWS } from "../../kit/unit.js";
import { newestYearMet } from "./baseline.js";
import { statusOf } from "./question.js";

const ROWS = 10;

export const everyFeature = ({ views, threshold }) =>
  report("features", { ...views, min: threshold.minimum });

export function headlines(scope) {
  const { counting, unit, threshold } = scope;
  const tile = (id, title, content) => card({ id, title, size: "tile", content });
  return [
    unit === VIEWS &&
      tile("usable", "Features we can use", async () => {
        const rows = await everyFeature(scope);
        const basis = `of ${count(rows.length)} work in at least ${threshold.text} of views`;
        return figure(count(rows.filter(threshold.isMet).length), basis);
      }),
    tile("target", "Baseline year to target", async () => {
      const newest = newestYearMet(await report("baseline", counting), threshold);
      if (!newest) return figure("None", `No year is met by ${threshold.text} of ${unit.id}`);
      return figure(newest.baseline_year, `Met by ${threshold.supportOf(newest)} of ${unit.id}`);
    }),
    tile("unjudged", "Cannot be judged", async () => {
      const [{ unknown, total }] = await report("baseline", counting);
      const basis = `of ${unit.id} do not tell their engine or version, and never count as supported`;
      return figure(percent(shareOf(unknown, total)), basis);
    }),
  ];
}

export const crossedCard = (scope) =>
  card({
    id: "crossed",
    title: `Lately crossed ${scope.threshold.text}`,
    subtitle: scope.caption,
    async content() {
      const [all, { basis, refusal }] = await Promise.all([
        everyFeature(scope),
        comparison(scope.views),
      ]);
      if (refusal) return footnotes([`${refusal}.`]);
      const rows = all.filter(({ crossed }) => crossed);
      if (!rows.length) return footnotes([`No feature has crossed it since ${basis}.`]);
      const columns = [
        {
          key: "crossed",
          label: "Crossed",
          cell: (row) => (row.crossed === "up" ? "↑ Now usable" : "↓ Fell below"),
        },
        {
          key: "change",
          label: "Change",
          isNumber: true,
          cell: (row) => change(row.change, " pts"),
        },
      ];
      const note = `Change is in percentage points, against ${basis}.`;
      return features(scope, {
        id: "crossed",
        label: "features that crossed",
        rows,
        columns,
        note,
      });
    },
  });

export const belowThresholdCard = (scope) =>
  card({
    id: "next",
    title: `Closest below ${scope.threshold.text}`,
    subtitle: scope.caption,
    size: "half",
    async content() {
      const rows = (await everyFeature(scope))
        .filter((row) => row.supported > 0 && !scope.threshold.isMet(row))
        .sort((a, b) => b.supported - a.supported);
      if (!rows.length) return empty("No feature is on its way", "Try a higher threshold.");
      const columns = [{ key: "baseline", label: "Status", cell: statusOf }];
      return features(scope, { id: "next", label: "features below the threshold", rows, columns });
    },
  });

function features({ threshold, about }, { id, label, rows, columns, note }) {
  const { kept, toggle } = foldedTail(`${id}_tail`, rows, ROWS);
  return [
    table({
      id,
      label: `The ${label}`,
      columns: [
        { key: "name", label: "Feature" },
        ...columns,
        { key: "supported", label: "Supported", isNumber: true, cell: threshold.supportOf },
      ],
      rows: kept,
      sort: "-supported",
      filter: ({ feature }) => ({ feature }),
    }),
    toggle,
    footnotes([[note, hint("Click a feature for its verdict.")]]),
    downloads({
      name: `features ${id}`,
      about,
      only: [`threshold ${threshold.text}`],
      label: `the ${label}`,
      records: rows,
      shape: (row) => (note ? { ...row, change_note: note } : row),
    }),
  ];
}
