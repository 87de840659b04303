// A zoomable world with a pie for each place. Places without coordinates are listed below it.
import { d3 } from "../kit/d3.js";
import { svg } from "../kit/dom.js";
import { hideTooltip, showTooltip, withTooltip } from "../kit/tooltip.js";
import { frame, legend } from "./frame.js";
import { labels, MIN_RADIUS, sizeKey, UNLOCATED_WIDTH, unlocatedList } from "./map-text.js";
import { pie, rateFills } from "./pie.js";

export const MOST_PIES = 400;
const MAX_ZOOM = 256;
const PANS = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
let lastId = 0;
let lastProjected = null;

/**
 * `places` are `{id, name, mark, longitude, latitude, value, slices}`, the most important first.
 * `view` is `[longitude, latitude, zoom]`, or null to fit the places. Returns the `chart`, its
 * `zoomBy(factor)` and `fit()`, and `unshown`, the places that the list below had no room for.
 */
export function worldMap(options) {
  const { world, places, width, label, unit, hasRate, chosen, describe, onChoose } = options;
  const { height, box, projection, paths } = projected(world, width);
  const largest = d3.max(places, ({ value }) => value);
  const scale = d3.scaleSqrt([0, largest], [0, Math.max(11, width / 50)]);
  const radiusOf = ({ value }) => Math.max(MIN_RADIUS, scale(value));
  const fills = rateFills();

  const [located, unlocated] = [true, false].map((has) =>
    places.filter(({ latitude }) => (latitude != null) === has),
  );
  const points = new Map(located.map((p) => [p, projection([p.longitude, p.latitude])]));
  const marker = (place) =>
    svg(
      place.id === chosen ? "g.pie.chosen" : "g.pie",
      {
        "data-place": place.id,
        ...withTooltip(
          () => describe(place),
          () => onChoose(place),
        ),
      },
      pie(place.slices, radiusOf(place), fills.fillOf),
    );
  const markers = new Map();
  const markerOf = (place) => markers.get(place) ?? markers.set(place, marker(place)).get(place);

  const hairline = { "vector-effect": "non-scaling-stroke", "stroke-linejoin": "round" };
  const basemap = svg(
    "g",
    {},
    svg("path.graticule", { d: paths.graticule, ...hairline }),
    svg("path.land", { d: paths.land }),
    svg("path.borders", { d: paths.borders, "stroke-width": 0.7, ...hairline }),
  );
  const pies = svg("g.pies");
  const names = svg("g", { "font-size": 11, "font-weight": 550, "pointer-events": "none" });
  const clip = `map-${++lastId}`;
  const area = { width, height, rx: 10 };
  const viewport = svg(
    "g.viewport",
    { "clip-path": `url(#${clip})` },
    svg("rect.sea", area),
    basemap,
    pies,
    names,
  );

  let current = null;
  function draw({ transform }) {
    basemap.setAttribute("transform", transform);
    const inView = located
      .map((place) => ({ place, at: transform.apply(points.get(place)), r: radiusOf(place) }))
      .filter(({ at: [x, y], r }) => x > -r && x < width + r && y > -r && y < height + r)
      .filter(({ place }, index) => index < MOST_PIES || place === current);
    for (const { place, at } of inView)
      markerOf(place).setAttribute("transform", `translate(${at})`);
    // Small pies lie on large ones, so that none is hidden, and those with a mark lie on the rest.
    const stacked = d3
      .sort(
        inView,
        ({ place }) => Boolean(place.mark),
        ({ r }) => -r,
      )
      .map(({ place }) => markerOf(place));
    if (stacked.length !== pies.children.length || stacked.some((node) => !node.parentNode)) {
      pies.replaceChildren(...stacked);
    }
    names.replaceChildren(...labels(inView, width, height));
  }

  const zoom = d3
    .zoom()
    .extent(box)
    .translateExtent(box)
    .scaleExtent([1, MAX_ZOOM])
    .clickDistance(4)
    // The wheel and a single finger go on scrolling the page.
    .filter((event) => {
      if (event.type === "wheel") return event.ctrlKey || event.metaKey;
      return event.touches ? event.touches.length > 1 : !event.button;
    })
    .wheelDelta(({ deltaY }) => -Math.sign(deltaY) * Math.min(0.5, Math.abs(deltaY) / 50))
    .on("zoom", draw);
  const surface = d3.select(viewport).call(zoom);
  function centreOn(point, k) {
    const moved = d3.zoomIdentity
      .translate(width / 2, height / 2)
      .scale(k)
      .translate(-point[0], -point[1]);
    zoom.transform(surface, zoom.constrain()(moved, box, box));
  }
  function fit() {
    if (!located.length) return centreOn([width / 2, height / 2], 1);
    const [xs, ys] = d3.transpose([...points.values()]).map((values) => d3.extent(values));
    const room = 0.8 * Math.min(width / (xs[1] - xs[0]), height / (ys[1] - ys[0]));
    centreOn([d3.mean(xs), d3.mean(ys)], Math.max(1, Math.min(12, room)));
  }
  if (options.view) centreOn(projection(options.view), Math.min(MAX_ZOOM, options.view[2]));
  else fit();
  zoom.on("end", ({ transform }) => {
    hideTooltip();
    options.onView([...projection.invert(transform.invert([width / 2, height / 2])), transform.k]);
  });

  const listed = unlocated.slice(0, 2 * Math.floor(width / UNLOCATED_WIDTH));
  const below = unlocatedList(listed, { width, top: height, markerOf, radiusOf });
  const key = legend(hasRate ? fills.key : [], width, height + below.height + 10);
  const sizesTop = height + below.height + 10 + (width < 700 && hasRate ? key.height + 6 : 0);
  const sizes = sizeKey(scale, unit, width < 700 ? 0 : width, sizesTop);

  const stops = [...located, ...listed];
  function focusPlace(index) {
    markers.get(current)?.classList.remove("current");
    current = stops[Math.max(0, Math.min(stops.length - 1, index))];
    const transform = d3.zoomTransform(viewport);
    if (points.has(current)) {
      const [x, y] = transform.apply(points.get(current));
      const isNearEdge = Math.min(x, y, width - x, height - y) < 30;
      if (isNearEdge) centreOn(points.get(current), transform.k);
      else draw({ transform });
    }
    markerOf(current).classList.add("current");
    const { right, y } = markerOf(current).getBoundingClientRect();
    showTooltip({ x: right, y }, describe(current));
  }
  function zoomBy(factor) {
    const about = points.has(current) && d3.zoomTransform(viewport).apply(points.get(current));
    zoom.scaleBy(surface, factor, about || undefined);
  }
  function onkeydown(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const [index, pan] = [stops.indexOf(current), PANS[event.key]];
    const step = 80 / d3.zoomTransform(viewport).k;
    if (pan && event.shiftKey) zoom.translateBy(surface, pan[0] * step, pan[1] * step);
    else if (pan) focusPlace(index - d3.sum(pan));
    else if (event.key === "Home" || event.key === "End")
      focusPlace(event.key === "End" ? Infinity : 0);
    else if (event.key === "+" || event.key === "=") zoomBy(2);
    else if (event.key === "-") zoomBy(0.5);
    else if (event.key === "0") fit();
    else if (event.key === "Enter" && current) onChoose(current);
    else return;
    event.preventDefault();
  }

  const chart = frame(
    {
      width,
      height: Math.max(sizesTop + sizes.height, height + below.height + 10 + key.height),
      role: "application",
      label:
        `${label}. The arrow keys read each place, Enter chooses it, plus and minus zoom, ` +
        "and Shift with an arrow moves the map.",
      tabindex: 0,
      "data-key": "map",
      onkeydown,
      onblur() {
        markers.get(current)?.classList.remove("current");
        current = null;
        hideTooltip();
      },
    },
    fills.defs,
    svg("clipPath", { id: clip }, svg("rect", area)),
    viewport,
    below.node,
    key.node,
    sizes.node,
  );
  return { chart, zoomBy, fit, unshown: unlocated.slice(listed.length) };
}

/** Cached for the last width, since projecting the outlines is most of a redraw's work. */
function projected(world, width) {
  if (lastProjected?.world === world && lastProjected.width === width) return lastProjected;
  const height = Math.round(Math.max(260, width * 0.47));
  const box = [
    [0, 0],
    [width, height],
  ];
  const projection = d3.geoNaturalEarth1().fitExtent(inset(box, 10), world.land);
  const path = d3.geoPath(projection).digits(2);
  const paths = {
    graticule: path(d3.geoGraticule().step([30, 30])()),
    land: path(world.land),
    borders: path(world.borders),
  };
  lastProjected = { world, width, height, box, projection, paths };
  return lastProjected;
}

const inset = ([[left, top], [right, bottom]], by) => [
  [left + by, top + by],
  [right - by, bottom - by],
];
