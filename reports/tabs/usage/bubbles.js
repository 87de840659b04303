// The bubble chart's card: every family, or the one that is zoomed into.
import { bubbles } from "../../charts/bubbles.js";
import { card, footnotes, hint } from "../../kit/card.js";
import { colourOf, versionColour } from "../../kit/colours.js";
import { d3 } from "../../kit/d3.js";
import { html } from "../../kit/dom.js";
import { downloads } from "../../kit/download.js";
import { href, param } from "../../kit/state.js";
import {
  explanations,
  filterOf,
  fold,
  LEADING,
  labelOf,
  largestFirst,
  shortLabelOf,
  totalOf,
  viewsBy,
} from "./dimensions.js";

const VERSIONS = { overview: 24, zoomed: 80 };

export function bubblesCard(scope) {
  const { dimension, unit, query } = scope;
  const title = dimension.versionFilter ? `${dimension.plural} and their versions` : "Devices";
  const zoom = param("zoom");
  return card({
    id: "bubbles",
    title,
    subtitle: scope.caption,
    size: "half",
    controls:
      zoom && html("a.button", { href: href({ zoom: null }), "data-key": "unzoom" }, "← Zoom out"),
    async content(box) {
      const rows = await viewsBy(dimension, query, true);
      const all = d3
        .groups(rows, ({ name }) => name)
        .map(([name, versions]) => ({ name, versions, views: totalOf(versions) }))
        .sort(largestFirst);
      const zoomed = all.length === 1 ? all[0] : all.find(({ name }) => name === zoom);
      const [kept, tail] = zoomed ? [[zoomed], []] : fold(all, LEADING);
      const families = kept.map((family) => ring(dimension, family, Boolean(zoomed)));
      if (tail.length) families.push(otherRing(totalOf(tail)));
      const chart = bubbles({
        families,
        total: totalOf(rows),
        unit,
        width: box.width,
        label: title,
      });
      const canZoom = dimension.versionFilter && !zoomed;
      return [
        chart,
        footnotes([
          [
            `A solid bubble's area is its share of ${unit.id}.`,
            hint(canZoom ? "Click a family to zoom in." : "Click a bubble to filter the page."),
          ],
          ...explanations(kept.flatMap(({ versions }) => versions)),
        ]),
        downloads({
          name: dimension.report,
          about: scope.about,
          only: [zoomed && all.length > 1 && `zoomed to ${labelOf(dimension, { name: zoom })}`],
          label: "the bubble chart",
          chart,
        }),
      ];
    },
  });
}

function ring(dimension, { name, versions, views }, isZoomed) {
  const linksToFilter = isZoomed || !dimension.versionFilter;
  const [kept, tail] = fold(versions, isZoomed ? VERSIONS.zoomed : VERSIONS.overview);
  const label = labelOf(dimension, { name });
  const members = kept.map((row) => ({
    label: labelOf(dimension, row),
    short: versions.length > 1 ? shortLabelOf(dimension, row) : label,
    colour: versionColour(name, row.version),
    views: row.views,
    href: linksToFilter && href(filterOf(dimension, row)),
  }));
  const colour = colourOf(name);
  if (tail.length) {
    members.push({
      label: `${label}, other versions`,
      short: "Other",
      colour,
      views: totalOf(tail),
    });
  }
  return { label, colour, views, members, href: !linksToFilter && href({ zoom: name }) };
}

function otherRing(views) {
  const other = { label: "Other", short: "Other", colour: colourOf(null), views };
  return { ...other, members: [other] };
}
