// Describes a download's range, filters and gaps, in its file name, its columns and its caption.
import { formatRange } from "./dates.js";
import { doubtfulDays, doubts } from "./days.js";
import { counted } from "./format.js";

// The limit for each part of a file name. File systems allow 255 bytes in all.
const MOST_NAME_BYTES = 60;

/**
 * `about` is `{range, unit, filters, days, warnings}`. `filters` are phrases, `days` are every day
 * of the range with its state, and `warnings` are `{brief, sentence}`. Only `unit` is required.
 */
export function described({ range, unit, filters = [], days = [], warnings = [] }) {
  const gaps = [...doubts(days), ...warnings.map(({ sentence }) => sentence)].join(" ");
  const briefly = [
    ...doubtfulDays(days).map(({ some, brief }) => `${counted(some.length, "day")} ${brief}`),
    ...warnings.map(({ brief }) => brief).filter(Boolean),
  ];
  const only = filters.filter(Boolean);
  const span = range && `${range.from} to ${range.to}`;
  return {
    fileName: (name) =>
      [slug(name), slug(unit), span && slug(span), slug(only.join(" ")), slug(briefly.join(" "))]
        .filter(Boolean)
        .join("_"),
    columns: {
      range_from: range?.from ?? null,
      range_to: range?.to ?? null,
      counted_in: unit,
      filters: only.join("; ") || null,
      gaps: gaps || null,
    },
    caption: [
      [range && formatRange(range), `in ${unit}`, ...only].filter(Boolean).join(" · "),
      gaps,
    ],
  };
}

const SIGNS = { "<": "under", "<=": "up to", ">": "over", ">=": "from", "+": "plus" };

function slug(text) {
  const words = text.replace(/[<>]=?|\+/g, (sign) => ` ${SIGNS[sign]} `).toLowerCase();
  const whole = (words.match(/[\p{L}\p{M}\p{N}]+(\.\d+)*/gu) ?? []).join("-");
  const { read } = new TextEncoder().encodeInto(whole, new Uint8Array(MOST_NAME_BYTES));
  return read < whole.length ? `${whole.slice(0, read)}-etc` : whole;
}
