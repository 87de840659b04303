// Puts the reports' comparison with the previous period into words.
import { report } from "./api.js";
import { formatRange } from "./dates.js";
import { counted } from "./format.js";

/** As in "1 – 30 Nov 2026, on the 26 days alike in both". */
export function against({ previous_first: from, previous_last: to, compared_days }, days) {
  const some =
    compared_days < days ? `, on the ${counted(compared_days, "day")} alike in both` : "";
  return `${formatRange({ from, to })}${some}`;
}

/** `{percent, basis}`: the change in views or people, and against what. Or else `{refusal}`. */
export async function comparison(query) {
  const [row] = await report("comparison", query);
  if (row.reason) return { refusal: `No comparison: ${row.reason}` };
  return { percent: row.change, basis: against(row, row.days) };
}
