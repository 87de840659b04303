// The last hours, minute by minute. A minute that nobody watched is a gap, not a zero.
import { report } from "../../kit/api.js";
import { card, empty } from "../../kit/card.js";
import { segments } from "../../kit/controls.js";
import { formatTime } from "../../kit/dates.js";
import { downloads } from "../../kit/download.js";
import { counted } from "../../kit/format.js";
import { choice } from "../../kit/state.js";
import { clockIn, usersChart } from "./counts.js";

const SPANS = { 1: "1 hour", 6: "6 hours", 24: "24 hours" };
const USUAL = "6";
const NOTES = { partial: "The count may be too low.", unwatched: "Nobody was watching." };

export function minutesCard({ timezone }) {
  const hours = choice("hours", Object.keys(SPANS), USUAL);
  const title = "Minute by minute";
  const subtitle = `The most users online in each minute, in ${timezone}`;
  return card({
    id: "minutes",
    title,
    subtitle,
    controls: segments({
      label: "Hours",
      options: SPANS,
      value: hours,
      changes: (chosen) => ({ hours: chosen === USUAL ? null : chosen }),
    }),
    async content({ width }) {
      const records = await report("online-minutes", { hours });
      if (records.every(({ users }) => users == null)) {
        return empty("Nobody was watching", `Nothing reported in the last ${SPANS[hours]}.`);
      }
      // The minute that has just begun may have no count yet.
      const rows = records.at(-1).users == null ? records.slice(0, -1) : records;
      const clock = clockIn(timezone);
      const periods = rows.map((row) => ({
        row: row.users == null ? null : row,
        state: row.state === "whole" ? "complete" : row.state,
        note: NOTES[row.state],
        tick: clock(row.minute),
        label: clock(row.minute),
      }));
      const chart = usersChart({ periods, by: "minute", width, label: subtitle });
      const span = [rows[0], rows.at(-1)].map(({ minute }) => formatTime(minute, timezone));
      const unwatched = rows.filter(({ users }) => users == null).length;
      const brief = `${counted(unwatched, "minute")} unwatched`;
      const about = {
        unit: "users",
        filters: [`${span.join(" to ")} ${timezone}`],
        warnings: unwatched ? [{ brief, sentence: `${brief}.` }] : [],
      };
      const downloadOptions = {
        name: "online-minutes",
        about,
        label: "the minutes",
        title: subtitle,
      };
      return [chart, downloads({ ...downloadOptions, records, chart })];
    },
  });
}
