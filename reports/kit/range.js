// The days and the source that a tab covers, and the controls that choose them.
import { ReportError, report } from "./api.js";
import { menu, segments } from "./controls.js";
import { lengthOf } from "./dates.js";
import { html } from "./dom.js";
import { absolute, choice, go, href, listOf, param, params } from "./state.js";

// Each but `all` is a `from` that the server understands.
const PRESETS = {
  "7d": "7 days",
  "30d": "30 days",
  "last-month": "Last month",
  "90d": "90 days",
  "365d": "Year",
  all: "All",
};
const LONGEST_YEARS = 100;
const PERIODS = { day: "Day", week: "Week", month: "Month" };
const MOST_PERIODS = 800;

/**
 * `{from, to, preset, source, extent}`, where `source` lists the chosen sources. The server turns
 * a preset into dates. A tab that is not about views passes its own report, which must have the
 * columns of `extent`, and that report's options.
 */
export async function currentRange(extentReport = "extent", options = {}) {
  const source = params("source");
  const given = { from: param("from"), to: param("to"), source, ...options };
  const preset = given.from || given.to ? null : choice("range", Object.keys(PRESETS), "30d");
  if (preset && !["30d", "all"].includes(preset)) given.from = preset;
  const [extent] = await report(extentReport, given);
  const range = { from: extent.first_day, to: extent.last_day };
  if (preset === "all") {
    range.from = extent.first_stored_day ?? range.from;
    range.to = extent.last_stored_day ?? range.to;
  }
  const stored = { from: extent.first_stored_day, to: extent.last_stored_day };
  if (lengthOf(range) > (stored.from ? lengthOf(stored) : 0) + LONGEST_YEARS * 366) {
    const limit = `at most ${LONGEST_YEARS} years longer than the records`;
    throw new ReportError(`Choose a range that is ${limit}.`, 400);
  }
  return { ...range, preset, source: given.source, extent };
}

export function rangeControls(range) {
  const presets = segments({
    label: "Range",
    options: PRESETS,
    value: range.preset,
    changes: (preset) => ({ range: preset === "30d" ? null : preset, from: null, to: null }),
  });
  presets.addEventListener("click", dropTypedDates);
  return [presets, datesForm(range), sourceMenu(range)];
}

/** The range as the URL gives it, for the controls of a tab that could not be drawn. */
export const askedRange = () => ({
  from: param("from"),
  to: param("to"),
  preset: param("range"),
  source: params("source"),
  extent: { sources: [] },
});

export function sourceMenu(range) {
  const { sources } = range.extent;
  const named = listOf(range.source).join(", ");
  return (
    (sources.length > 1 || named) &&
    menu({
      label: "Source",
      name: "source",
      all: "All sources",
      // A URL may name several sources, which then show as one option.
      options: named && !sources.includes(named) ? [named, ...sources] : sources,
      value: named,
    })
  );
}

export const suitablePeriod = ({ length }, mostDays = 92) =>
  length <= mostDays ? "day" : length <= 731 ? "week" : "month";

/** `{by, control}`: the period of a trend over `days`, by default one that suits their number. */
export function periodChoice({ length }, mostDays) {
  const fits = { day: length <= MOST_PERIODS, week: length <= 7 * MOST_PERIODS, month: true };
  const offered = Object.keys(PERIODS).filter((id) => fits[id]);
  const by = choice("by", offered, suitablePeriod({ length }, mostDays));
  const options = Object.fromEntries(offered.map((id) => [id, PERIODS[id]]));
  const changes = (chosen) => ({ by: chosen });
  return { by, control: segments({ label: "Period", options, value: by, changes }) };
}

const shownDates = () => document.querySelector("form.dates");
const dropTypedDates = () => shownDates()?.removeAttribute("data-keep");

// A date field fires `change` at each keystroke, so the range is set only by Apply. Typed dates
// survive redraws until then, or until another range is chosen.
function datesForm(range) {
  const typed = () => `dates typed under ${["range", "from", "to"].map(param)}`;
  const keep = shownDates()?.dataset.keep === typed() ? typed() : `dates ${range.from} ${range.to}`;
  const field = (name, label) =>
    html("input", {
      type: "date",
      value: range[name],
      min: "1000-01-01",
      max: "2999-12-31",
      required: true,
      "aria-label": label,
      "data-key": name,
    });
  const [from, to] = [field("from", "From"), field("to", "To")];
  const apply = html("button.button.primary", { hidden: true, "data-key": "to" }, "Apply");
  const oninput = () => {
    from.form.dataset.keep = typed();
    apply.hidden = false;
    to.setCustomValidity(to.value < from.value ? "The last day is before the first." : "");
  };
  const onsubmit = (event) => {
    event.preventDefault();
    dropTypedDates();
    go({ range: null, from: from.value, to: to.value });
  };
  return html(
    "form.dates",
    { "data-keep": keep, oninput, onsubmit },
    html("span", {}, from, "–", to),
    apply,
  );
}

/** Copies a link with the dates written out, so that it shows the same days when it is opened. */
export function copyLink({ from, to }) {
  const pinned = { range: null, from, to };
  const link = () => absolute(href(pinned));
  async function onclick({ target }) {
    // Keep the confirmation through redraws, until the link changes.
    target.dataset.keep = link();
    try {
      await navigator.clipboard.writeText(link());
      target.textContent = "Copied";
    } catch {
      // Plain HTTP has no clipboard.
      history.replaceState(null, "", href(pinned));
      target.textContent = "Copy the address bar";
    }
  }
  const attributes = { type: "button", "aria-live": "polite", "data-key": "copy", onclick };
  return html("button.button", { ...attributes, "data-keep": link() }, "Copy link");
}
