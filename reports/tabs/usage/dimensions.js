// Browsers, systems and devices as one shape of row, `{name, version, views}`, and their labels.
// When the tab counts people, `views` holds those.
import { report } from "../../kit/api.js";
import { d3 } from "../../kit/d3.js";

const DEVICES = new Map([
  ["desktop", "Desktop"],
  ["phone", "Phone"],
  ["tablet", "Tablet"],
  ["other", "Other devices"],
  ["unknown", "Unknown"],
]);
const collator = new Intl.Collator("en", { numeric: true });

// The same in every card, so that Other is the same figure in each.
export const LEADING = 10;

// Each id is also the name of its filter, in the URL and in the reports.
export const DIMENSIONS = {
  browser: {
    id: "browser",
    label: "Browser",
    plural: "Browsers",
    report: "browsers",
    versionFilter: "browser_version",
    read: (row) => ({ name: row.browser_name, version: row.browser_version ?? "unknown" }),
  },
  os: {
    id: "os",
    label: "OS",
    plural: "Operating systems",
    report: "systems",
    versionFilter: "os_version",
    read: (row) => ({
      name: row.os_name,
      version: row.os_version ?? (row.os_version_hidden ? "hidden" : "unknown"),
    }),
  },
  device: {
    id: "device",
    label: "Device",
    plural: "Devices",
    report: "devices",
    read: (row) => ({ name: row.device_type, version: null }),
  },
};

export const totalOf = (rows) => d3.sum(rows, ({ views }) => views);
export const isUnknown = (name) => name?.toLowerCase() === "unknown";
export const keyOf = ({ name, version }) => JSON.stringify([name, version ?? null]);
export const compareVersions = (a, b) => collator.compare(a ?? "", b ?? "");

/** One row for each version or, without `versions`, each family. Largest first. */
export async function viewsBy(dimension, query, versions) {
  // Always by version, so that every card is drawn from the same reply.
  const rows = await report(dimension.report, { ...query, versions: !!dimension.versionFilter });
  const all = rows.map((row) => ({ ...dimension.read(row), views: row.views ?? row.people }));
  return summed(versions ? markMajors(all) : all.map((row) => ({ ...row, version: null })));
}

/** Flags a row such as Android 8 when 8.1 is listed too, since a filter for 8 would match both. */
function markMajors(rows) {
  const majors = new Set(
    rows
      .filter(({ version }) => version?.includes("."))
      .map(({ name, version }) => keyOf({ name, version: version.replace(/\.[^.]*$/, "") })),
  );
  return rows.map((row) => ({ ...row, hasMinors: majors.has(keyOf(row)) }));
}

/** Ties go by name, so that every card folds the same rows. */
export const largestFirst = (a, b) => b.views - a.views || d3.ascending(a.name, b.name);

export const summed = (rows) =>
  d3
    .groups(rows, keyOf)
    .map(([, same]) => ({ ...same[0], views: totalOf(same) }))
    .sort(largestFirst);

/** `[kept, tail]`: the `most` largest rows plus Unknown, and the rest if there are two or more. */
export function fold(rows, most) {
  const tail = rows.filter(({ name }) => !isUnknown(name)).slice(most);
  const folded = new Set(tail.length > 1 ? tail : []);
  return [rows.filter((row) => !folded.has(row)), [...folded]];
}

export function labelOf(dimension, { name, version }) {
  if (name == null) return "Other";
  if (!dimension.versionFilter) return DEVICES.get(name) ?? name;
  if (version == null || isUnknown(name)) return name;
  if (version === "unknown") return `${name} (no version)`;
  return version === "hidden" ? `${name} (version hidden)` : `${name} ${version}`;
}

/** The shortest label that tells a version from the others of its family. */
export function shortLabelOf(dimension, row) {
  if (row.version == null || isUnknown(row.name)) return labelOf(dimension, row);
  return row.version === "unknown" ? "no version" : row.version;
}

/** Whether the filters leave only one row of this dimension. */
export const isPinned = ({ id, versionFilter }, filters) => Boolean(filters[versionFilter ?? id]);

/** Cleared by any new filter, or a table of families would be left with a single row. */
export const RESET_DETAIL = { zoom: null, rows: null, bands: null };

/** The parameters that filter the page to a row. If it cannot be split further, `of` is reset. */
export const filterOf = ({ id, versionFilter }, { name, version, hasMinors }) => ({
  [id]: name,
  ...(versionFilter && { [versionFilter]: hasMinors ? `${version}.0` : version }),
  ...((version || !versionFilter) && { of: null }),
  ...RESET_DETAIL,
});

/** Footnotes for the rows whose names need explaining. */
export function explanations(rows) {
  const notes = [
    [
      ({ name, version }) => name === "Windows" && version === "10/11",
      "Windows 10/11: the two identify themselves alike, so without client hints they cannot be told apart.",
    ],
    [
      ({ version }) => version === "hidden",
      "Version hidden: for privacy, the browser reports one fixed version of the system.",
    ],
    [
      ({ name }) => isUnknown(name),
      "Unknown: the visitor's program did not say what it is, or was not recognised.",
    ],
  ];
  return notes.filter(([applies]) => rows.some(applies)).map(([, note]) => note);
}
