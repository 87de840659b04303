// The map's card: a pie for each city, and a slice for each of its providers and targets.
import { MOST_PIES, worldMap } from "../../charts/map.js";
import { rateColour } from "../../charts/pie.js";
import { card, footnotes, hint } from "../../kit/card.js";
import { d3 } from "../../kit/d3.js";
import { html } from "../../kit/dom.js";
import { downloads } from "../../kit/download.js";
import { count, counted, percent, shareOf } from "../../kit/format.js";
import { go, href, param } from "../../kit/state.js";
import { world } from "../../kit/world.js";
import { fullName, shortName, shortTarget } from "./names.js";
import { totalsByTarget } from "./scope.js";

const TOOLTIP_ROWS = 8;
const HINT =
  "Click a pie to filter by its city. Drag to move; zoom with Ctrl and the wheel, or two fingers. " +
  "With the map in focus, the arrow keys read each city.";
const TOUCH_HINT =
  "Tap a pie for its figures, and again to filter by its city. Two fingers move and zoom the map.";

export function mapCard(scope) {
  const { query, hasRate } = scope;
  const unit = hasRate ? "hit" : "failure";
  const title = `${hasRate ? "Hits and failure rate" : "Failures"} by city and provider`;
  return card({
    id: "map",
    title,
    subtitle: scope.mapCaption,
    async content(box) {
      const [rows, outlines] = await Promise.all([
        totalsByTarget("city-provider", { ...query, place: null }),
        world(),
      ]);
      const hasTargets = new Set(rows.map((row) => row.target)).size > 1;
      const places = placesOf(rows, hasRate);
      if (!places.length) return html("p.state", {}, "No failure was reported.");
      const chosen = Number(query.place);
      const { chart, zoomBy, fit, unshown } = worldMap({
        world: outlines,
        places,
        width: box.width,
        label: title,
        unit,
        hasRate,
        chosen,
        view: viewInUrl(),
        describe: (place) => describe(place, hasRate, hasTargets),
        onChoose: ({ id }) => go({ place: id === chosen ? null : id }),
        onView: keepView,
      });
      const button = (label, text, onclick) =>
        html("button.button", { type: "button", "aria-label": label, onclick }, text);
      const beyond = d3.sum(unshown, ({ value }) => value);
      return [
        html(
          "div.map",
          {},
          chart,
          html(
            "div.zoom",
            {},
            button("Zoom in", "+", () => zoomBy(2)),
            button("Zoom out", "−", () => zoomBy(0.5)),
            button("Fit all cities", "Fit", fit),
          ),
        ),
        footnotes(
          [
            [
              `A pie's area shows its ${unit}s, and each slice is a provider${hasTargets ? " and target" : ""}.`,
              hint(HINT, TOUCH_HINT),
            ],
            hasRate &&
              hasTargets &&
              "The figure beside a city is the failure rate of its worst target, over all providers.",
            places.length > MOST_PIES &&
              `Of the cities in view, the ${MOST_PIES} with most failures are drawn; zoom for more.`,
            beyond > 0 &&
              `${counted(unshown.length, "more place")} without coordinates had ` +
                `${counted(beyond, unit)}; the download has them.`,
          ].filter(Boolean),
        ),
        downloads({
          name: "reach-map",
          about: scope.mapAbout,
          label: "the map",
          chart,
          records: rows,
        }),
      ];
    },
  });
}

/** Those with the most failures first. Without a rate, a pie's size is its failures alone. */
function placesOf(rows, hasRate) {
  const sizeOf = (row) => (hasRate ? row.hits : row.failures);
  const places = d3
    .groups(rows.filter(sizeOf), (row) => row.place_id)
    .map(([id, own]) => {
      const [value, failures] = [d3.sum(own, sizeOf), d3.sum(own, (row) => row.failures)];
      const rate = hasRate ? shareOf(failures, value) : null;
      const { latitude, longitude } = own[0];
      return {
        id,
        latitude,
        longitude,
        value,
        failures,
        rate,
        name: shortName(own[0]),
        title: fullName(own[0]),
        mark: hasRate ? worstRate(own) : count(failures),
        slices: d3
          .sort(
            own,
            (row) => -row.failures,
            (row) => -row.hits,
          )
          .map((row) => ({ ...row, value: sizeOf(row), rate: row.failure_rate })),
      };
    });
  return places.sort((a, b) => b.failures - a.failures || b.value - a.value);
}

/** A place's failure rate for its worst target, if it is at least 5%. */
function worstRate(rows) {
  const sum = (own, column) => d3.sum(own, (row) => row[column]);
  const rates = d3
    .groups(rows, (row) => row.target)
    .map(([, own]) => shareOf(sum(own, "failures"), sum(own, "hits")));
  const most = d3.max(rates);
  return most >= 5 && percent(most);
}

function describe({ title, slices, value, failures, rate }, hasRate, hasTargets) {
  const values = (part) =>
    hasRate
      ? [`${count(part.failures)} of ${count(part.value)} failed`, percent(part.rate)]
      : [counted(part.failures, "failure")];
  const rows = slices.slice(0, TOOLTIP_ROWS).map((slice) => ({
    colour: rateColour(slice.rate),
    label: hasTargets ? `${slice.isp} to ${shortTarget(slice.target)}` : slice.isp,
    values: values(slice),
  }));
  const more = slices.length - rows.length;
  if (slices.length > 1) rows.push({ label: "Total", values: values({ value, failures, rate }) });
  return { title, rows, note: more > 0 && `The total includes ${counted(more, "more slice")}.` };
}

function viewInUrl() {
  const view = param("view")?.split("_").map(Number) ?? [];
  return view.length === 3 && view.every(Number.isFinite) && view[2] >= 1 ? view : null;
}

/** Without `go`, which would draw the page again at each move. */
function keepView(view) {
  history.replaceState(null, "", href({ view: view.map((n) => +n.toFixed(3)).join("_") }));
}
