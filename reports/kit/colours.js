// Gives each name the same colour in every chart. The main hues follow Okabe and Ito's and Paul
// Tol's palettes for colour-blind readers, and no chart relies on colour alone.
import { d3 } from "./d3.js";
import { html } from "./dom.js";

export const PALETTE = {
  blue: "#2f6fde",
  amber: "#e69f00",
  green: "#009e73",
  vermilion: "#d55e00",
  pink: "#cc79a7",
  sky: "#56b4e9",
  wine: "#9c3064",
  olive: "#999933",
  indigo: "#5a4bb0",
  // For Other and Unknown.
  grey: "#aab2bf",
  slate: "#667085",
};
const { blue, amber, green, vermilion, pink, sky, wine, olive, indigo, grey, slate } = PALETTE;
const NAMED = new Map([
  ["Chrome", blue],
  ["Safari", amber],
  ["Edge", green],
  ["Firefox", vermilion],
  ["Samsung Internet", pink],
  ["Internet Explorer", sky],
  ["Opera", wine],
  ["Android WebView", olive],
  ["iOS WebView", indigo],
  ["Windows", blue],
  ["iOS", amber],
  ["Android", green],
  ["macOS", pink],
  ["Linux", vermilion],
  ["ChromeOS", sky],
  ["desktop", blue],
  ["phone", amber],
  ["tablet", green],
  ["other", pink],
  ["unknown", slate],
  ["Unknown", slate],
]);
const FALLBACKS = [
  "#8c6d4f",
  "#3f8f9c",
  "#8e7cc3",
  "#c2a878",
  "#5d7f52",
  "#b5716b",
  "#3d5a80",
  "#7fb8a4",
  "#7a4f7d",
  "#d9a0a0",
  "#4f5d2f",
  "#c9c36b",
];
const assigned = new Map();
const TINTS = [0, 0.36, 0.14, 0.5];

/** A family's colour. A null name stands for Other. */
export function colourOf(name) {
  if (name == null) return grey;
  if (!NAMED.has(name) && !assigned.has(name)) assigned.set(name, fallbackFor(name));
  return NAMED.get(name) ?? assigned.get(name);
}

/** Picks a colour by the name's hash, or the next free one if that is taken. */
function fallbackFor(name) {
  const hash = [...name].reduce((sum, letter) => (sum * 31 + letter.codePointAt(0)) % 9973, 0);
  const order = FALLBACKS.map((_, step) => FALLBACKS[(hash + step) % FALLBACKS.length]);
  const taken = new Set(assigned.values());
  return order.find((colour) => !taken.has(colour)) ?? order[0];
}

/** A tint of the family's colour, which differs between neighbouring versions. */
export function versionColour(name, version) {
  const step = d3.sum(version?.split(".") ?? [], Number) % TINTS.length;
  return d3.interpolateRgb(colourOf(name), "white")(TINTS[step]);
}

/** A legible text colour for the background `colour`. */
export const textColourOn = (colour) => (d3.lab(colour).l > 50 ? "#0b1220" : "#ffffff");

export const swatch = (colour) => html("span.swatch", { style: { background: colour } });
