// The countries' outlines, which are large, and so are fetched only once a map is drawn.
import { loaded } from "./lazy.js";
import { absolute } from "./state.js";

const OUTLINES = new URL("../vendor/countries-50m.json", import.meta.url).pathname;
let pending = null;

/** `{land, borders}` as GeoJSON, without Antarctica. */
export function world() {
  pending ??= loaded(load());
  return pending;
}

async function load() {
  const [atlas] = await Promise.all([
    fetch(absolute(OUTLINES)).then((reply) => reply.json()),
    import("../vendor/topojson-client.min.js"),
  ]);
  const { feature, mesh } = globalThis.topojson;
  const geometries = atlas.objects.countries.geometries.filter(({ id }) => id !== "010");
  const countries = { type: "GeometryCollection", geometries };
  return {
    land: feature(atlas, countries),
    borders: mesh(atlas, countries, (one, other) => one !== other),
  };
}
