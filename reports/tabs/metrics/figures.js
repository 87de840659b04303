// Amounts stay text, to keep every digit. They become numbers only for plotting and sorting.
import { Exact } from "../../kit/download.js";
import { count } from "../../kit/format.js";

export const MEASURES = {
  total: "Total",
  events: "Events",
  average: "Average",
  minimum: "Minimum",
  maximum: "Maximum",
};

const placesOf = (text) => text.split(".")[1]?.length ?? 0;
const grouped = (text) => text.replace(/\d+/, (digits) => BigInt(digits).toLocaleString("en"));

/** Rounds to the total's decimals, but at least two. An average under 0.1 keeps all of its own. */
function average({ average: text, total }) {
  const places = Math.max(2, placesOf(total), Math.abs(text) < 0.1 ? placesOf(text) : 0);
  const [whole, fraction = ""] = text.replace("-", "").split(".");
  const tenths = BigInt(whole + fraction.padEnd(places + 1, "0").slice(0, places + 1));
  const digits = String((tenths + 5n) / 10n).padStart(places + 1, "0");
  return `${text.startsWith("-") ? "-" : ""}${digits.slice(0, -places)}.${digits.slice(-places)}`;
}

export function shown(row, measure) {
  if (row[measure] == null) return "–";
  if (measure === "events") return count(row.events);
  return grouped(measure === "average" ? average(row) : row[measure]);
}

/** Columns for rows made by `sortable`. */
export const measureColumns = (measures) =>
  measures.map((key) => ({
    key,
    label: MEASURES[key],
    isNumber: true,
    cell: ({ exact }) => shown(exact, key),
  }));

export function sortable(row) {
  const numbers = Object.keys(MEASURES).map((key) => [key, row[key] && Number(row[key])]);
  return { ...row, ...Object.fromEntries(numbers), exact: row };
}

/** Flattens a raw row for download, with exact amounts, and "(all)" for summed subjects. */
export function flat(row) {
  const cells = Object.entries({ ...row, subject: row.subject ?? "(all)" }).flatMap(
    ([name, value]) => {
      if (name !== "breakdown") {
        return [[name, name in MEASURES && value != null ? new Exact(String(value)) : value]];
      }
      return Object.entries(value ?? {}).map(([key, each]) => [
        Object.hasOwn(row, key) ? `breakdown.${key}` : key,
        each,
      ]);
    },
  );
  return Object.fromEntries(cells);
}
