// The table of segments or, under a filter, of those with matching views.
import { report } from "../../kit/api.js";
import { card, footnotes, hint } from "../../kit/card.js";
import { downloads } from "../../kit/download.js";
import { COLUMNS, isAffected, peopleFootnote, segmentTable } from "../../kit/segments.js";
import { WITH_BOTS } from "./scope.js";

const ROWS = 10;

/** As in every other download, `views` and `people` are those that the filter keeps. */
const underFilter = ({ segment, views, people, affected_views, affected_people, ...rest }) => ({
  segment,
  views: affected_views,
  people: affected_people,
  all_views: views,
  all_people: people,
  ...rest,
});

export const segmentsCard = ({ range, people: counted, query, narrowed, caption, about }) =>
  range.extent.has_segments &&
  card({
    id: "by-segment",
    title: "Segments",
    subtitle: caption,
    async content() {
      const { bots, people, ...options } = query;
      const all = await report("segments", options);
      const isNarrowed = narrowed.length > 0;
      const rows = isNarrowed ? all.filter(isAffected) : all;
      const counts = isNarrowed
        ? [COLUMNS.affectedPeople, COLUMNS.affectedViews]
        : [COLUMNS.people, COLUMNS.views];
      return [
        segmentTable({
          id: "by-segment",
          label: "Segments by people and views",
          rows,
          columns: [...counts, COLUMNS.lastSeen],
          most: ROWS,
        }),
        footnotes([
          [
            peopleFootnote(all, counted),
            bots && " This table leaves bots and tools out.",
            hint("Click a row to filter the page."),
          ],
        ]),
        downloads({
          name: "segments",
          about: {
            ...about,
            unit: "views and people",
            filters: about.filters.filter((each) => each !== WITH_BOTS),
          },
          label: "the segments",
          records: rows,
          shape: isNarrowed ? underFilter : undefined,
        }),
      ];
    },
  });
