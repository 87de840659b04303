// The targets and files for build tools, and the date of the data behind the tab.
import { report, reportUrl } from "../../kit/api.js";
import { card, footnotes } from "../../kit/card.js";
import { rangeCaption } from "../../kit/coverage.js";
import { formatDay } from "../../kit/dates.js";
import { html } from "../../kit/dom.js";
import { listed, percent, shareOf } from "../../kit/format.js";
import { everyFeature } from "./overview.js";

const TOOLS = {
  browserslist: {
    title: "Babel and Autoprefixer",
    where: ["Save these lines as ", ".browserslistrc"],
    write: (targets) => targets.join("\n"),
  },
  esbuild: {
    title: "Vite and esbuild",
    where: ["Give this list as ", "build.target"],
    write: (targets) => `[${targets.map((target) => `"${target}"`).join(", ")}]`,
  },
};
const code = (text) => html("code", {}, text);

export const toolsCard = (scope) =>
  card({
    id: "tools",
    title: "Build for these browsers",
    // One build serves every segment, so this card ignores the segment filter.
    subtitle: rangeCaption({
      ...scope.range,
      segment: scope.range.segment.length ? "All segments" : null,
    }),
    async content() {
      const [views, threshold] = [{ ...scope.views, segment: null }, scope.threshold];
      const file = (name) =>
        html("a.button", { href: reportUrl(name, views), download: name }, `Download ${name}`);
      const sections = await Promise.all(
        Object.keys(TOOLS).map(async (tool) => {
          const [found] = await report("targets", {
            ...views,
            cover: threshold.minimum,
            for: tool,
          });
          return targetsFor(TOOLS[tool], found, threshold);
        }),
      );
      return [
        html("div.targets", {}, sections),
        html(
          "div.export",
          {},
          html(
            "p",
            {},
            ["To keep them current, run ", code(`etl export targets --cover ${threshold.minimum}`)],
            [" in your build. With ", code("--audience audience.json"), " it needs no database."],
          ),
          html("div.suggestions", {}, file("audience.json"), file("browserslist-stats.json")),
        ),
        footnotes([
          "browserslist-stats.json leaves out the views that browserslist has no name for, so it may add up to less than 100.",
          `Compatibility data of ${formatDay(await dataDate(scope))}, from MDN and web-features. What browsers have added since then counts as unsupported.`,
        ]),
      ];
    },
  });

function targetsFor({ title, where: [place, name], write }, found, threshold) {
  const { targets, covered, unknown, total } = found;
  const share = threshold.supportOf({ supported: covered, total });
  const others = [
    ...found.left_out.map((each) => `${each.browser} ${each.versions} (${percent(each.share)})`),
    ...(unknown ? [`unknown engines or versions (${percent(shareOf(unknown, total))})`] : []),
  ];
  const lead = targets.length
    ? [html("p", {}, place, code(name), "."), html("pre", {}, code(write(targets)))]
    : html("p", {}, `No targets reach ${threshold.text}. Try a lower threshold.`);
  return html(
    "div",
    {},
    html("h3", {}, title),
    lead,
    html(
      "p.aside",
      {},
      targets.length ? `They cover ${share} of views.` : `At most ${share} can be covered.`,
      others.length > 0 && ` Not covered: ${listed(others)}.`,
    ),
  );
}

/** The date of the compatibility data. Every verdict has it, so any feature's will do. */
async function dataDate(scope) {
  if (scope.counts) return scope.counts.data_date;
  const [{ feature }] = await everyFeature(scope);
  return (await report("support", { ...scope.views, feature }))[0].data_date;
}
