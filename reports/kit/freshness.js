// When a subject was last loaded, and what is wrong with its loads.
import { report } from "./api.js";
import { card, figure, notice } from "./card.js";
import { addDays, ago, formatDay, formatRange, formatTime } from "./dates.js";
import { html } from "./dom.js";
import { listOf } from "./state.js";

const STALE_DAYS = 2;

const isAmong = (named, source) => !listOf(named).length || listOf(named).includes(source);

async function loadsOf(subject, source) {
  const rows = await report("status");
  return rows.filter((row) => row.subject === subject && isAmong(source, row.source));
}

/** Notices of load problems and alerts. If the status request fails, the tile shows the error. */
export async function loadWarnings(subject, { source }) {
  const [loads, alerts] = await Promise.all([
    loadsOf(subject, source).catch(() => []),
    alertNotices(subject, source),
  ]);
  const warnings = loads
    .filter(({ failed, overdue, at_risk }) => failed || overdue || at_risk)
    .map(({ problem, failed, overdue }) => {
      const effect = failed || overdue ? " Recent figures may be absent." : "";
      return notice("warning", `${problem}${effect} Tell whoever runs the warehouse.`);
    });
  return [...warnings, ...alerts];
}

/** The open alerts of a subject, or of some of its sources. */
export async function alertNotices(subject, source) {
  const alerts = await report("alerts", { subject }).catch(() => []);
  return alerts
    .filter((alert) => !alert.source || isAmong(source, alert.source))
    .map(({ id, source, first_day: from, last_day: to, message, remedy }) => {
      const days = from && (to ? formatRange({ from, to }) : `since ${formatDay(from)}`);
      const about = [source ?? subject, days].filter(Boolean).join(", ");
      return notice(
        "warning",
        html("strong", {}, `Alert ${id} (${about}): `),
        withCode(`${message} For whoever runs the warehouse: ${remedy}`),
      );
    });
}

const withCode = (text) =>
  text.split("`").map((part, index) => (index % 2 ? html("code", {}, part) : part));

/** Shows the last load of the source that was loaded longest ago. */
export const freshnessTile = (subject, { source, extent }) =>
  card({
    id: "freshness",
    title: "Last loaded",
    size: "tile",
    async content() {
      const loads = await loadsOf(subject, source);
      if (!loads.length) return figure("–", "No source of this report is being loaded.");
      const timeOf = (load) => new Date(load.last_success ?? 0);
      const [oldest] = loads.sort((a, b) => timeOf(a) - timeOf(b));
      const which = loads.length > 1 && `${oldest.source}, the oldest of ${loads.length} sources`;
      if (!oldest.last_success) return figure("Never", which);
      const time = formatTime(oldest.last_success, extent.timezone);
      // A load that has just read an old log is fresh, but its figures are not.
      const last = extent.last_stored_day;
      const isOld = last && addDays(last, STALE_DAYS) < oldest.last_success.slice(0, 10);
      return figure(
        ago(oldest.last_success),
        isOld && html("strong.stale", {}, `Records end on ${formatDay(last)}`),
        time,
        which || `Days are cut in ${extent.timezone}`,
      );
    },
  });
