// Calls by team, by domain and by owner, and the members that have no compat key.
import { report } from "../../kit/api.js";
import { card, empty, footnotes } from "../../kit/card.js";
import { d3 } from "../../kit/d3.js";
import { html } from "../../kit/dom.js";
import { downloads } from "../../kit/download.js";
import { counted, percent } from "../../kit/format.js";
import { table } from "../../kit/table.js";
import { flat, lackingColumn, numberColumn, pagesColumn } from "./risks.js";

const milliseconds = (time) => (time > 0 && time < 0.1 ? "<0.1" : d3.format(",.1f")(time));
export const timeColumn = numberColumn("total_ms", "Time, ms", milliseconds);
const FIGURES = [numberColumn("apis", "APIs"), numberColumn("calls", "Calls"), timeColumn];
const named = (key, label, none) => ({ key, label, cell: (row) => row[key] ?? none });

// The value of the `team` and `owner` parameters for the calls that have none.
export const UNASSIGNED = "none";

export function teamsCard({ total, teams, about }) {
  const rows = teams.map((row) => ({ ...row, label: row.team ?? "No team" }));
  const together = { ...total, label: "Together" };
  return card({
    id: "teams",
    title: "Teams by the views that lack any of their APIs",
    content: () => [
      table({
        id: "teams",
        label: "Teams by the share of views that lack any of their APIs",
        columns: [
          { key: "label", label: "Team" },
          lackingColumn("Lack any"),
          numberColumn("unknown_share", "Unknown", percent),
          numberColumn("lacked_apis", "APIs lacked"),
          ...FIGURES,
        ],
        rows,
        total: rows.length > 1 && together,
        sort: "-unsupported_share",
        filter: ({ team }) => ({ team: team ?? UNASSIGNED }),
      }),
      downloads({ name: "api-teams", about, label: "the teams", records: [...rows, together] }),
    ],
  });
}

export function domainsCard({ calls, aboutCalls }, domains) {
  const rows = domains.filter(({ domain }) => !calls.domain || domain === calls.domain);
  return card({
    id: "domains",
    title: "Calls by domain",
    size: "half",
    content: () => [
      table({
        id: "domains",
        label: "Calls by domain",
        columns: [named("domain", "Domain", "No domain"), ...FIGURES],
        rows,
        sort: "-calls",
        filter: ({ domain }) => domain && { domain },
      }),
      downloads({ name: "api-domains", about: aboutCalls, label: "the domains", records: rows }),
    ],
  });
}

export const ownersCard = ({ calls, aboutCalls }) =>
  card({
    id: "owners",
    title: "Calls by owner",
    size: "half",
    async content() {
      const [rows, rules] = await Promise.all([report("api-owners", calls), report("api-rules")]);
      if (!rules.length) {
        const command = html("code", {}, "etl profile owners FILE");
        return empty("These calls have no owner", ["Map pages to teams with ", command, "."]);
      }
      const idle = rules.filter((rule) => rule.calls === 0).length;
      const listing = html("code", {}, "etl report api-rules");
      return [
        table({
          id: "owners",
          label: "Calls by owner and team",
          columns: [named("owner", "Owner", "No owner"), named("team", "Team", "–"), ...FIGURES],
          rows,
          sort: "-calls",
          filter: ({ owner }) => ({ owner: owner ?? UNASSIGNED }),
        }),
        idle > 0 &&
          footnotes([
            [`The owners have ${counted(idle, "rule")} with no calls; see `, listing, "."],
          ]),
        downloads({ name: "api-owners", about: aboutCalls, label: "the owners", records: rows }),
      ];
    },
  });

export function unmatchedCard(scope) {
  const rows = scope.rows.filter((row) => !row.has_key);
  return card({
    id: "unmatched",
    title: "Members with no compat key",
    subtitle: "MDN's data does not list them, so nothing is known of their support.",
    content: () => [
      table({
        id: "unmatched",
        label: "Members with no compat key",
        columns: [{ key: "api", label: "Member" }, numberColumn("calls", "Calls"), pagesColumn],
        rows,
        sort: "-calls",
        filter: ({ api }) => ({ api }),
      }),
      downloads({
        name: "api-unmatched",
        about: scope.aboutCalls,
        label: "these members",
        records: rows,
        shape: flat,
      }),
    ],
  });
}
