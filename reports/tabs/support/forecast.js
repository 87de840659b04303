// When the chosen features should meet the threshold, and which features should next.
import { report } from "../../kit/api.js";
import { card, empty, footnotes, hint } from "../../kit/card.js";
import { formatDay, formatMonth } from "../../kit/dates.js";
import { html } from "../../kit/dom.js";
import { downloads } from "../../kit/download.js";
import { method } from "../../kit/forecast.js";
import { foldedTail, table } from "../../kit/table.js";

const ROWS = 10;
const ALL = 10_000;

/** The forecast if the verdict is No, and otherwise null. It is always based on views. */
export async function forecastOf({ counts, query, threshold }) {
  if (threshold.answerOf(counts) !== "no") return null;
  const { from, people, ...asked } = query;
  return (await report("forecast", { ...asked, min: threshold.minimum }))[0];
}

export const upcomingCard = ({ views, range, threshold, caption, about }) =>
  card({
    id: "soon",
    title: `Next to reach ${threshold.text}`,
    subtitle: `A forecast · ${caption}`,
    async content() {
      const rows = await report("next-features", { ...views, min: threshold.minimum, limit: ALL });
      if (!rows.length) {
        const advice = "Search for a feature to see why, or try a lower threshold.";
        return empty("No feature has a date yet", advice);
      }
      const { kept, toggle } = foldedTail("soon_tail", rows, ROWS);
      const columns = [
        { key: "name", label: "Feature" },
        { key: "expected", label: "Likely around", cell: when },
        {
          key: "supported_share",
          label: "Supported",
          isNumber: true,
          cell: (row) => threshold.write(row.supported_share, false),
        },
      ];
      const label = "the next features";
      const filter = ({ feature }) => ({ feature });
      return [
        table({
          id: "soon",
          label: "The next features",
          columns,
          rows: kept,
          sort: "expected",
          filter,
        }),
        toggle,
        footnotes([
          method(range),
          ["Supported is of the range's last 30 days.", hint("Click a feature for its verdict.")],
        ]),
        downloads({
          name: "next features",
          about,
          only: [`threshold ${threshold.text}`],
          label,
          records: rows,
        }),
      ];
    },
  });

function when({ expected, earliest, latest }) {
  const isOneYear = earliest.slice(0, 4) === latest.slice(0, 4);
  const end = (day) => (isOneYear ? formatDay(day, "%b") : formatMonth(day));
  return html(
    "span.when",
    {},
    html("span", {}, formatMonth(expected)),
    " ",
    html("span.aside", {}, `(${end(earliest)} to ${end(latest)})`),
  );
}
