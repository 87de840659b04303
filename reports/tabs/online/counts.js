// Formats and charts the counts of users online.
import { timeChart } from "../../charts/time.js";
import { colourOf, PALETTE } from "../../kit/colours.js";
import { count } from "../../kit/format.js";

// So that a platform has the colour of its system on the usage tab.
const SYSTEMS = new Map([
  ["ios", "iOS"],
  ["android", "Android"],
]);
const SERIES = { key: "users", label: "Users online", colour: PALETTE.blue };

export const platformColour = (platform) => colourOf(SYSTEMS.get(platform) ?? platform);
export const usersText = ({ users, is_estimate }) => `${is_estimate ? "≈" : ""}${count(users)}`;

/** A function that writes an instant as that zone's clocks show it: 14:05. */
export function clockIn(timeZone) {
  const { format } = new Intl.DateTimeFormat("en-GB", { timeZone, timeStyle: "short" });
  return (instant) => format(new Date(instant));
}

/** `periods` are those of a time chart, each with the `row` that it stands for, if any. */
export const usersChart = ({ periods, ...options }) =>
  timeChart({
    ...options,
    periods: periods.map((period) => ({
      ...period,
      values: period.row ? new Map([[SERIES.key, period.row.users]]) : null,
    })),
    series: [SERIES],
    describe: ({ row }) =>
      row ? [{ colour: SERIES.colour, label: "Most at once", values: [usersText(row)] }] : [],
  });
