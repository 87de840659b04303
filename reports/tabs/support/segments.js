// The segments whose people lack the chosen features.
import { report } from "../../kit/api.js";
import { card, empty, footnotes, hint } from "../../kit/card.js";
import { downloads } from "../../kit/download.js";
import { COLUMNS, isAffected, peopleFootnote, segmentTable } from "../../kit/segments.js";

const ROWS = 5;

export const affectedSegmentsCard = ({ range, people, views, query, caption, about, subject }) =>
  range.extent.has_segments &&
  card({
    id: "who",
    title: "Who is in the way",
    subtitle: `${subject} · ${caption}`,
    async content() {
      const all = await report("segments", { ...views, feature: query.feature });
      const rows = all.filter(isAffected);
      if (!rows.length) return empty("Nobody is in the way", "No view is known to lack support.");
      return [
        segmentTable({
          id: "who",
          label: "Segments by the people without support",
          rows,
          columns: [COLUMNS.affectedPeople, COLUMNS.affectedViews, COLUMNS.lastSeen],
          most: ROWS,
        }),
        footnotes([
          "Those without support, and the last day that any of them came. Partial and unknown support are not counted.",
          [peopleFootnote(all, people), hint("Click a row to filter the page.")],
        ]),
        downloads({
          name: "support-segments",
          about: { ...about, unit: "views and people" },
          only: [subject],
          label: "the segments",
          records: rows,
        }),
      ];
    },
  });
