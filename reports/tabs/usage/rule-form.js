// A field for a filter that no click can set, such as "Safari < 15.4".
import { report } from "../../kit/api.js";
import { html } from "../../kit/dom.js";
import { go } from "../../kit/state.js";
import { NO_FILTERS } from "./scope.js";

/** The server validates the rule before it goes into the URL. */
export function ruleForm({ query: { from, to, source, segment } }) {
  const field = html("input", {
    type: "search",
    required: true,
    placeholder: "Safari < 15.4",
    "data-key": "rule",
  });
  const problem = html("span.stale", { role: "alert" });
  async function onsubmit(event) {
    event.preventDefault();
    const browser = field.value.trim();
    try {
      await report("dropping-trend", { from, to, source, segment, browser, by: "month" });
      go({ ...NO_FILTERS, browser, bots: null, zoom: null });
    } catch (error) {
      problem.textContent = error.message;
    }
  }
  return html(
    "form.rule-form",
    { onsubmit },
    html("label.labelled", {}, "What if we drop", field),
    html("button.button", {}, "Weigh it"),
    problem,
  );
}
