// The most users online at once: today, on each day of the range, and on each platform.
import { report } from "../../kit/api.js";
import { card, empty, figure, footnotes } from "../../kit/card.js";
import { swatch } from "../../kit/colours.js";
import { d3 } from "../../kit/d3.js";
import { daysOf, formatDay, formatRange } from "../../kit/dates.js";
import { downloads } from "../../kit/download.js";
import { count, counted } from "../../kit/format.js";
import { table } from "../../kit/table.js";
import { clockIn, platformColour, usersChart, usersText } from "./counts.js";

// A restart loses a few minutes, which should not mark the day as partial.
const TOLERATED_GAP_MINUTES = 15;

const peaksOf = ({ from, to }) => report("online-peaks", { from, to });
const noPeaks = () => empty("Nobody was watching in this range", "Choose a longer one.");

/** These tiles update with the live count, so that it never exceeds today's peak. */
export function peakTiles(range, liveCard) {
  const { today, timezone } = range.extent;
  const clock = clockIn(timezone);

  function tile(id, title, days, when) {
    function draw({ users, is_estimate, last_report }, _, peaks) {
      let peak = d3.greatest(peaks, (row) => row.users);
      if (days.from <= today && today <= days.to && users != null && users > (peak?.users ?? -1)) {
        peak = { day: today, users, is_estimate, peak_minute: last_report };
        peaks.push(peak);
      }
      if (!peak) return figure("–", "Nobody was watching");
      return figure(usersText(peak), when(peak.day, clock(peak.peak_minute)));
    }
    return liveCard({ id, title, size: "tile" }, draw, async () => [...(await peaksOf(days))]);
  }

  const dated = (day, time) => `${formatDay(day, "%a %-d %b")} at ${time}`;
  return [
    tile("today", "Peak today", { from: today, to: today }, (_, time) => `At ${time} ${timezone}`),
    tile("record", `Peak of ${formatRange(range)}`, range, dated),
  ];
}

export function peaksCard(range) {
  const title = "Daily peaks";
  const subtitle = `The most users online at once, with days cut in ${range.extent.timezone}`;
  return card({
    id: "peaks",
    title,
    subtitle,
    async content({ width }) {
      const records = await peaksOf(range);
      if (!records.length) return noPeaks();
      const about = aboutPeaks(range, records);
      const { first_stored_day, today } = range.extent;
      const periods = about.days.filter(({ day }) => day >= first_stored_day && day <= today);
      const chart = usersChart({ periods, by: "day", width, label: subtitle });
      return [
        chart,
        downloads({ name: "online-peaks", about, label: "the peaks", records, chart }),
      ];
    },
  });
}

function aboutPeaks(range, peaks) {
  const byDay = d3.index(peaks, ({ day }) => day);
  const days = daysOf(range).map((day) => periodOf(day, byDay.get(day), range.extent));
  return { range, unit: "users", days };
}

function periodOf(day, row, { today, timezone }) {
  const period = { row, day, from: day, label: formatDay(day, "%a %-d %b %Y") };
  if (!row) return { ...period, state: "unwatched", note: "Nobody was watching." };
  const at = `At ${clockIn(timezone)(row.peak_minute)}.`;
  if (day === today) return { ...period, state: "open", note: `${at} The day is not over.` };
  const missed = row.day_minutes - row.watched_minutes;
  return {
    ...period,
    state: missed > TOLERATED_GAP_MINUTES ? "partial" : "complete",
    note: missed > 0 ? `${at} No whole count for ${counted(missed, "minute")}.` : at,
  };
}

export function platformPeaksCard(range) {
  const { from, to } = range;
  const title = "Peaks by platform";
  return card({
    id: "platform-peaks",
    title,
    subtitle: formatRange({ from, to }),
    async content() {
      const rows = await report("online-platforms", { from, to });
      if (!rows.length) return empty("No user was seen in this range", "Choose a longer one.");
      const named = ({ platform }) => [swatch(platformColour(platform)), platform];
      const columns = [
        { key: "platform", label: "Platform", cell: named },
        { key: "users", label: "Most at once", isNumber: true, cell: ({ users }) => count(users) },
      ];
      return [
        table({ id: "platforms", label: title, columns, rows, sort: "-users" }),
        footnotes(["Platforms peak at different times, so these need not add up to the total."]),
        downloads({
          name: "online-platforms",
          about: aboutPeaks(range, await peaksOf(range)),
          label: "the platforms",
          records: rows,
        }),
      ];
    },
  });
}
