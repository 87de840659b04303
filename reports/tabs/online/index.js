// The online tab: how many users there are now, and the most that there have been at once.
import { empty } from "../../kit/card.js";
import { html } from "../../kit/dom.js";
import { alertNotices } from "../../kit/freshness.js";
import { copyLink, currentRange, rangeControls } from "../../kit/range.js";
import { liveCards } from "./live.js";
import { minutesCard } from "./minutes.js";
import { peaksCard, peakTiles, platformPeaksCard } from "./peaks.js";

export async function render() {
  const range = { ...(await currentRange("online-extent")), source: null };
  if (!range.extent.first_stored_day) {
    const advice = ["Run ", html("code", {}, "etl watch"), ", then open this page again."];
    return html("section.card", {}, empty("Nothing has reported who is online", advice));
  }
  const alerts = await alertNotices("online");
  const live = liveCards(range.extent);
  return [
    live.warning,
    alerts,
    live.total,
    live.reporting,
    peakTiles(range, live.card),
    live.platforms,
    minutesCard(range.extent),
    html("div.toolbar", {}, rangeControls(range), copyLink(range)),
    peaksCard(range),
    platformPeaksCard(range),
  ];
}
