// The panel with the feature search, the chosen features and the threshold.
import { report } from "../../kit/api.js";
import { combobox } from "../../kit/combobox.js";
import { chip } from "../../kit/controls.js";
import { html, nodes } from "../../kit/dom.js";
import { go, href, params } from "../../kit/state.js";
import { DEFAULT_MINIMUM, PLACES } from "./threshold.js";

const EXAMPLES = {
  has: ":has()",
  "container-queries": "Container queries",
  dialog: "<dialog>",
  "view-transitions": "View transitions",
  avif: "AVIF",
};
const BASELINE = {
  high: "Widely available",
  low: "Newly available",
  limited: "Limited availability",
};

export const nameOf = ({ name, feature }) => name ?? feature;
export const statusOf = ({ baseline, discouraged }) =>
  discouraged ? "Discouraged" : BASELINE[baseline];

/** The feature with this id, or just `{feature: text}` if there is none. */
export async function describe(text) {
  const [best] = await report("feature-search", { text, limit: 1 }).catch(() => []);
  return best?.feature === text ? best : { feature: text };
}

async function search(text, limit) {
  const rows = await report("feature-search", { text, limit });
  // A feature and its one compat key often have the same name.
  const isFirst = (row) => rows.find((other) => nameOf(other) === nameOf(row)) === row;
  return rows
    .filter((row) => row.is_exact || isFirst(row))
    .map((row) => ({
      feature: row.feature,
      isExact: row.is_exact,
      content: [
        html("strong", {}, nameOf(row)),
        statusOf(row) && html("span.aside", {}, ` · ${statusOf(row)}`),
        row.description && html("small", {}, row.description),
      ],
    }));
}

const minimum = html("input", {
  type: "number",
  min: 1 + 10 ** -PLACES,
  max: 100,
  step: "any",
  required: true,
  "data-key": "min",
  onchange() {
    if (!minimum.reportValidity()) return;
    const value = Number(minimum.valueAsNumber.toFixed(PLACES));
    minimum.value = value;
    go({ min: value === DEFAULT_MINIMUM ? null : value });
  },
});
const ofUnit = html("span");
const chosen = html("div.filters");
const panel = html(
  "section.card.question",
  { id: "question", tabindex: -1, "aria-label": "The question" },
  html(
    "div",
    {},
    combobox({
      id: "feature",
      label: "Search for a feature",
      placeholder: "Search by name or code",
      search,
      choose: ({ feature }) => go({ feature: [...new Set([...params("feature"), feature])] }),
    }),
    html("label.threshold", {}, "Threshold", minimum, ofUnit),
  ),
  chosen,
);

/** Always the same element, so that a new drawing does not interrupt typing. */
export function question({ asked, threshold, unit }) {
  ofUnit.textContent = `% of ${unit.id}`;
  // `defaultValue` tracks the URL, so a value being typed is replaced only when that changes.
  if (minimum.defaultValue !== String(threshold.minimum)) {
    minimum.defaultValue = minimum.value = threshold.minimum;
  }
  const without = ({ feature }) => params("feature").filter((other) => other !== feature);
  const example = ([feature, name]) => html("a.button", { href: href({ feature }) }, name);
  chosen.replaceChildren(
    ...nodes(
      asked.length
        ? [
            asked.length > 1 && "All of",
            asked.map((each) => chip(nameOf(each), { feature: without(each) })),
            asked.length > 1 && html("a", { href: href({ feature: null }) }, "Clear all"),
          ]
        : ["Try", Object.entries(EXAMPLES).map(example)],
    ),
  );
  return panel;
}
