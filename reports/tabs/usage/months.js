// The people of each month, shown in place of the trend: no day or week has a count of people.
import { card, footnotes, hint } from "../../kit/card.js";
import { aboutViews } from "../../kit/coverage.js";
import { downloads } from "../../kit/download.js";
import { amount, count } from "../../kit/format.js";
import { foldedTail, table } from "../../kit/table.js";
import { labelOfRange, rangeParams } from "../../kit/unit.js";

const TITLE = "People by month";
const ROWS = 13;
const STATES = { open: "Still open", partial: "Partial", complete: "Complete" };
const COLUMNS = [
  { key: "from", label: "Month", cell: labelOfRange },
  { key: "state", label: "State", cell: (row) => STATES[row.state] },
  { key: "total", label: "People", isNumber: true, cell: (row) => amount(row.total) },
  {
    key: "anonymousViews",
    label: "Views with no user",
    isNumber: true,
    cell: (row) => count(row.anonymousViews),
  },
];

export const monthsCard = ({ offered, narrowed, range }) =>
  card({
    id: "months",
    title: TITLE,
    subtitle: [range.segment.join(", "), narrowed.length > 0 && "Everyone, without the filters"]
      .filter(Boolean)
      .join(" · "),
    async content() {
      const rows = offered
        .filter(({ isMonth }) => isMonth)
        .map((each) => ({
          ...each,
          state: !each.isWhole ? "partial" : each.isOpen ? "open" : "complete",
        }));
      const { kept, toggle } = foldedTail("months_tail", rows, ROWS);
      return [
        table({
          id: "months",
          label: TITLE,
          columns: COLUMNS,
          rows: kept,
          sort: "-from",
          filter: rangeParams,
        }),
        toggle,
        footnotes([["Months do not add up: a person is in many.", hint("Click one to see it.")]]),
        downloads({
          name: "months",
          about: { ...aboutViews(range, []), range: null, unit: "people" },
          label: "the months",
          records: rows,
          shape: ({ from, state, total, anonymousViews }) => ({
            month: from,
            state,
            people: total,
            anonymous_views: anonymousViews,
          }),
        }),
      ];
    },
  });
