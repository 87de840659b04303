// The answer in one sentence, the views at each level, and each feature by itself.
import { stackedBar } from "../../charts/stacked-bar.js";
import { report } from "../../kit/api.js";
import { card, empty, footnotes } from "../../kit/card.js";
import { d3 } from "../../kit/d3.js";
import { formatDay, formatRange } from "../../kit/dates.js";
import { html } from "../../kit/dom.js";
import { downloads } from "../../kit/download.js";
import { forecastLine } from "../../kit/forecast.js";
import { amount, count, counted, listed, percent, shareOf } from "../../kit/format.js";
import { href, params } from "../../kit/state.js";
import { table } from "../../kit/table.js";
import { PEOPLE, peopleCaveats, VIEWS } from "../../kit/unit.js";
import { forecastOf } from "./forecast.js";
import { LEVELS, partsOf } from "./levels.js";
import { nameOf, statusOf } from "./question.js";

const LONG_RANGE = 31;
const WEEK = 7;
const ANSWERS = { yes: "Yes", no: "No", unsure: "Can't tell" };

export const verdictCard = ({
  features,
  counts,
  days,
  unit,
  people,
  query,
  threshold,
  caption,
  about,
  subject,
}) =>
  card({
    id: "verdict",
    title: features.length > 1 ? "Can we use them together?" : `Can we use ${subject}?`,
    subtitle: caption,
    async content(box) {
      const lastWeek = days.length > LONG_RANGE && (await latestWeek(query, days));
      // The share by the other unit, where the range has both.
      const [other] = people ? await report("support", { ...query, people: unit === VIEWS }) : [];
      const forecast = await forecastOf({ counts, query, threshold });
      const answer = threshold.answerOf(counts);
      const atMost = threshold.supportOf({
        ...counts,
        supported: counts.supported + counts.unknown,
      });
      const side = {
        yes: "which meets the threshold of",
        no: "below the threshold of",
        unsure: `and in up to ${atMost} with the unknown ones. The threshold is`,
      }[answer];
      const sentence = [
        html("strong", {}, listed(features.map(nameOf))),
        ` ${{ 1: "works", 2: "both work" }[features.length] ?? "all work"} ${unit === VIEWS ? "in" : "for"} `,
        html("strong", {}, threshold.supportOf(counts)),
        ` of ${unit.id}, ${side} ${threshold.text}.`,
      ];
      const parts = partsOf(counts, threshold);
      const chart = stackedBar({ parts, width: box.width, label: `${unit.title} by support` });
      const { features: ids, ...figures } = counts;
      return [
        html(
          "p.verdict",
          {},
          html(`span.answer.${answer}`, {}, ANSWERS[answer]),
          " ",
          html("span", {}, sentence),
        ),
        forecast && forecastLine(forecast, `${threshold.text} of views`),
        chart,
        footnotes([
          ...(other ? [byOtherUnit(other, answer, threshold, unit)] : []),
          ...(other && unit === VIEWS ? peopleCaveats(people, days) : []),
          ...remarks(counts, threshold, unit, features, lastWeek),
        ]),
        downloads({
          name: "support",
          about,
          only: [subject],
          label: "the verdict",
          chart,
          title: `Support for ${subject}`,
          records: [
            {
              features: ids,
              ...figures,
              min: threshold.minimum,
              meets_min: answer === "yes",
              answer,
            },
          ],
        }),
      ];
    },
  });

/**
 * Support grows, so the share over a long range lags behind today's. Only seven complete days in a
 * row have each weekday once.
 */
async function latestWeek(query, days) {
  const weekTo = (end) => days.slice(Math.max(0, end + 1 - WEEK), end + 1);
  const end = days.findLastIndex(
    (_, index) => weekTo(index).filter(({ state }) => state === "complete").length === WEEK,
  );
  if (end < 0) return null;
  const week = { from: weekTo(end)[0].day, to: days[end].day };
  const rows = (await report("support-trend", { ...query, by: "day" })).filter(
    ({ period_start: day }) => week.from <= day && day <= week.to,
  );
  const sum = (column) => d3.sum(rows, (row) => row[column]);
  return rows.length > 0 && { ...week, supported: sum("supported"), total: sum("total") };
}

function byOtherUnit(counts, answer, threshold, unit) {
  const other = unit === VIEWS ? PEOPLE : VIEWS;
  const figures = `${amount(counts.supported)} of ${other.counted(counts.total)}`;
  const sentence = `By ${other.id}, it is ${threshold.supportOf(counts)} (${figures})`;
  if (threshold.isMet(counts) === (answer === "yes")) return `${sentence}.`;
  const side = answer === "yes" ? "below the threshold" : "which meets the threshold";
  return html("strong", {}, `${sentence}, ${side}: views and people fall on different sides.`);
}

function remarks(counts, threshold, unit, features, lastWeek) {
  const { supported, partial, unknown, total } = counts;
  const answer = threshold.answerOf(counts);
  const discouraged = features.filter((feature) => feature.discouraged).map(nameOf);
  return [
    [
      unit === VIEWS
        ? `Supported in ${count(supported)} of ${counted(total, "view")} by people.`
        : `Supported for ${amount(supported)} of ${unit.counted(total)}. Each is shared among their browsers by their views.`,
      answer !== "yes" &&
        threshold.isMet({ supported: supported + partial, total }) &&
        " With partial support counted, the threshold would be met.",
    ],
    answer === "unsure" &&
      unit === VIEWS &&
      `It would be Yes if ${count(threshold.neededOf(total) - supported)} of the ${counted(unknown, "unknown view")} had support. To settle it, try the browsers in the way whose support is unknown, or have their engine and version named in the settings.`,
    counts.unproven > 0 && withUnproven(counts, threshold),
    lastWeek &&
      `In its last complete week, ${formatRange(lastWeek)}, it is ${threshold.supportOf(lastWeek)}.`,
    unknown > 0 &&
      "Unknown: the browser hides its engine or version, or the data does not say. It never counts as supported.",
    discouraged.length > 0 && `Deprecated or discouraged: ${listed(discouraged)}.`,
    features.length === 1 && about(features[0]),
    `Compatibility data of ${formatDay(counts.data_date)}.`,
  ].filter(Boolean);
}

function withUnproven(counts, threshold) {
  const all = {
    supported: counts.supported + counts.unproven_supported,
    total: counts.total + counts.unproven,
  };
  const isMet = threshold.isMet(all);
  const side = isMet ? ", which meets the threshold" : ", below the threshold";
  return `With ${counted(counts.unproven, "unproven view")} put back, it is ${threshold.supportOf(all)}${isMet === threshold.isMet(counts) ? "" : side}.`;
}

const about = (feature) =>
  [feature.description, statusOf(feature) && `Status: ${statusOf(feature)}.`]
    .filter(Boolean)
    .join(" ");

export const eachFeatureCard = ({ features, unit, query, threshold, caption, about, subject }) =>
  card({
    id: "each",
    title: "Each feature by itself",
    subtitle: caption,
    async content() {
      const rows = await Promise.all(
        features.map(async (each) => {
          const [{ features: feature, ...counts }] = await report("support", {
            ...query,
            feature: each.feature,
          });
          const judged = { meets_min: threshold.isMet(counts), answer: threshold.answerOf(counts) };
          return { feature, name: nameOf(each), ...counts, ...judged };
        }),
      );
      const share = (level, row) =>
        level === "supported" ? threshold.supportOf(row) : percent(shareOf(row[level], row.total));
      const columns = [
        { key: "name", label: "Feature" },
        {
          key: "meets_min",
          label: `Meets ${threshold.text}`,
          cell: (row) => ANSWERS[row.answer],
        },
        ...Object.entries(LEVELS).map(([key, { label }]) => ({
          key,
          label,
          isNumber: true,
          cell: (row) => share(key, row),
        })),
      ];
      const label = `Each feature's share of ${unit.id}`;
      const filter = ({ feature }) => ({ feature });
      return [
        table({ id: "each", label, columns, rows, sort: "supported", filter }),
        downloads({
          name: "features",
          about,
          only: [subject, `threshold ${threshold.text}`],
          label: "each feature",
          records: rows,
        }),
      ];
    },
  });

/** Shows the error for an unknown name. Each suggested line starts with an id, and gets a link. */
export function notUnderstood(text, error) {
  const [reason, ...lines] = error.message.split("\n");
  const instead = (id) =>
    href({ feature: params("feature").flatMap((other) => (other === text ? id : other)) });
  const links = lines
    .map((line) => line.trim().split("  "))
    .filter(([id]) => !id.includes(" "))
    .map(([id, name]) => html("a.button", { href: instead(id) }, name ?? id));
  const removal = html("a", { href: instead([]) }, "Remove it");
  const advice = links.length ? reason : `There is no feature "${text}". Search for it above.`;
  return html(
    "section.card",
    {},
    html(
      "div",
      { role: "alert" },
      empty("Which feature do you mean?", advice, html("div.suggestions", {}, links), removal),
    ),
  );
}
