// The worst providers' card.
import { rateColour } from "../../charts/pie.js";
import { report } from "../../kit/api.js";
import { card, empty, footnotes } from "../../kit/card.js";
import { html } from "../../kit/dom.js";
import { downloads } from "../../kit/download.js";
import { count, percent } from "../../kit/format.js";
import { foldedTail, table } from "../../kit/table.js";
import { countryName, shortTarget } from "./names.js";

const SHOWN_ROWS = 10;
// The report's largest `top`, which in practice lists every provider.
const ALL = 1_000_000;
const BOUND =
  "“At least” is the lowest rate that the hits make likely (Wilson's 95% interval), so a few " +
  "unlucky hits do not outrank a steady outage.";

export const worstProviders = ({ query }) => report("reach-providers", { ...query, top: ALL });

export function providersCard(scope) {
  const { hasRate } = scope;
  const number = (key, label, cell = (row) => count(row[key])) => ({
    key,
    label,
    cell,
    isNumber: true,
  });
  // On a phone, the country and target stand under the name, so that the rate stays in sight.
  const columnsFor = (isWide) =>
    [
      { key: "isp", label: "Provider", cell: (row) => [row.isp, !isWide && beneath(row)] },
      isWide && { key: "country_name", label: "Country" },
      isWide && { key: "target", label: "Target", cell: (row) => shortTarget(row.target) },
      hasRate && number("hits", "Hits"),
      (isWide || !hasRate) && number("failures", "Failures"),
      hasRate && number("failure_rate", "Rate", (row) => percent(row.failure_rate)),
      hasRate && number("rate_at_least", "At least", (row) => meter(row.rate_at_least)),
    ].filter(Boolean);
  return card({
    id: "providers",
    title: "Worst providers",
    subtitle: scope.caption,
    async content(box) {
      const records = (await worstProviders(scope)).map((row) => ({
        ...row,
        country_name: countryName(row.country),
      }));
      if (!records.length) return empty("No failures", "Every hit reached its target.");
      const { kept, toggle } = foldedTail("providers_tail", records, SHOWN_ROWS);
      return [
        table({
          id: "providers",
          label: "Providers, the worst first",
          columns: columnsFor(box.width >= 640),
          rows: kept,
          sort: hasRate ? "-rate_at_least" : "-failures",
          filter: ({ isp, country, target }) => ({ provider: isp, country, target }),
        }),
        toggle,
        footnotes(hasRate ? [BOUND] : []),
        downloads({ name: "reach-providers", about: scope.about, label: "the providers", records }),
      ];
    },
  });
}

const meter = (rate) => [
  percent(rate),
  html(
    "span.meter",
    {},
    html("span", { style: { width: `${rate}%`, background: rateColour(rate) } }),
  ),
];

const beneath = (row) =>
  html("span.beneath", {}, `${row.country_name} · ${shortTarget(row.target)}`);
