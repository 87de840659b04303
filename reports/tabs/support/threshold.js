// The share of views that a feature must reach, and rounding that agrees with the verdict.
import { ReportError } from "../../kit/api.js";
import { percent, shareOf } from "../../kit/format.js";
import { param } from "../../kit/state.js";

export const DEFAULT_MINIMUM = 98;
export const PLACES = 3;
const MOST_PLACES = 13;

// Counts of people have up to nine decimals.
const billionths = (number) =>
  BigInt(Math.floor(number)) * 1_000_000_000n + BigInt(Math.round((number % 1) * 1e9));

export function currentThreshold() {
  const given = param("min") ?? String(DEFAULT_MINIMUM);
  const minimum = Number(given.replace(/%$/, "").replace(",", "."));
  // As a percentage, 0.98 would let nearly anything through.
  if (!(minimum > 1 && minimum <= 100 && Number(minimum.toFixed(PLACES)) === minimum)) {
    const rule = `a percentage above 1 and up to 100, with at most ${PLACES} decimals`;
    throw new ReportError(`The threshold must be ${rule}, such as 98.`, 400);
  }
  const scale = 10 ** PLACES;

  /** Compares integers, so that a share exactly at the threshold meets it. */
  const isMet = ({ supported, total }) =>
    billionths(supported) * BigInt(100 * scale) >=
    BigInt(Math.round(minimum * scale)) * billionths(total);

  /** "unsure" if the threshold is met only with the unknown views. */
  function answerOf({ supported, unknown, total }) {
    if (isMet({ supported, total })) return "yes";
    return isMet({ supported: supported + unknown, total }) ? "unsure" : "no";
  }

  /** The fewest supported views out of `total` that meet the threshold. */
  function neededOf(total) {
    const whole = BigInt(100 * scale);
    return Number((BigInt(Math.round(minimum * scale)) * BigInt(total) + whole - 1n) / whole);
  }

  /** Formats a share with enough decimals to show which side of the threshold it is on. */
  function write(share, meets = share >= minimum) {
    if (share === 0 || share === 100 || share < 0.1) return percent(share);
    const agrees = (rounded) => rounded < 100 && rounded >= minimum === meets;
    let places = 1;
    while (places < MOST_PLACES && !agrees(Number(share.toFixed(places)))) places++;
    return `${share.toFixed(places)}%`;
  }

  return {
    minimum,
    text: `${minimum}%`,
    limit: { label: `Threshold, ${minimum}%`, share: minimum },
    isMet,
    answerOf,
    neededOf,
    write,
    supportOf: (counts) => write(shareOf(counts.supported, counts.total), isMet(counts)),
  };
}
