// The rows of a dimension, with the change in their shares.
import { report } from "../../kit/api.js";
import { comparison } from "../../kit/comparison.js";
import { d3 } from "../../kit/d3.js";
import { keyOf, viewsBy } from "./dimensions.js";

/**
 * `changeOf(test)` sums the matching rows' change in points, or is null; `note` describes it.
 * `vanished` are the rows that had views before and have none now.
 */
export async function sharesAgainstBefore({ query }, dimension, versions) {
  const [rows, changes, { basis, refusal }] = await Promise.all([
    viewsBy(dimension, query, versions),
    report("changes", { ...query, of: dimension.id, versions }),
    comparison(query),
  ]);
  const isCompared = changes.length > 0;
  const present = new Set(rows.map(keyOf));
  return {
    rows,
    vanished: changes
      .filter((row) => !present.has(keyOf(row)))
      .map(({ name, version = null }) => ({ name, version, views: 0 })),
    isCompared,
    changeOf: (test) => (isCompared ? d3.sum(changes.filter(test), (row) => row.change) : null),
    note: isCompared
      ? `Change is in percentage points of share, against ${basis}.`
      : `${refusal ?? "No comparison: the days that are alike have none"}.`,
  };
}
