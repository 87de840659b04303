// The APIs tab: what the team's pages call, and which of the team's views lack it.
import { report } from "../../kit/api.js";
import { card, empty, figure, notice } from "../../kit/card.js";
import { chip, menu } from "../../kit/controls.js";
import { aboutViews } from "../../kit/coverage.js";
import { d3 } from "../../kit/d3.js";
import { formatRange, formatTime } from "../../kit/dates.js";
import { dayStates, doubts, sinceFirstStored } from "../../kit/days.js";
import { html } from "../../kit/dom.js";
import { count, counted, percent } from "../../kit/format.js";
import { loadWarnings } from "../../kit/freshness.js";
import { leftOutNote } from "../../kit/left-out.js";
import { copyLink, currentRange, rangeControls } from "../../kit/range.js";
import { param } from "../../kit/state.js";
import { detailCards } from "./detail.js";
import { isAtRisk, risksCard } from "./risks.js";
import { domainsCard, ownersCard, teamsCard, UNASSIGNED, unmatchedCard } from "./rollups.js";

const FILTERS = ["profile", "domain", "team", "owner"];

export async function render() {
  const [range, profiles] = await Promise.all([currentRange(), report("profiles")]);
  if (!profiles.length) {
    const advice = ["Run ", html("code", {}, "etl profile run URL"), " on your pages."];
    return html("section.card", {}, empty("No profile is stored yet", advice));
  }
  const calls = Object.fromEntries(FILTERS.map((name) => [name, param(name)]));
  const views = { from: range.from, to: range.to, source: range.source };
  const [domains, owners, days, warnings] = await Promise.all([
    report("api-domains", { ...calls, domain: null }),
    report("api-owners", { profile: calls.profile }),
    dayStates(range),
    loadWarnings("usage", range),
  ]);
  const names = domains.map(({ domain }) => domain).filter(Boolean);
  const top = [toolbar(range, calls, profiles, names, owners), warnings];
  if (!domains.length || (calls.domain && !names.includes(calls.domain))) {
    const nothing = empty(
      "No call passes these filters",
      "Choose another team, domain or profile.",
    );
    return [top, html("section.card", {}, nothing)];
  }
  const [rows, [total, ...teams], [totals]] = await Promise.all([
    report("risks", { ...calls, ...views, pages: 2 }),
    report("risk-totals", { ...calls, ...views }),
    report("totals", views),
  ]);
  const keyed = rows.filter((row) => row.has_key);
  const hasViews = keyed.some((row) => row.total > 0);
  const only = FILTERS.map((name) => calls[name] && `${name} ${calls[name]}`);
  const ofViews = aboutViews(range, days);
  const about = { ...ofViews, filters: [...only, ...ofViews.filters] };
  const aboutCalls = { unit: "calls", filters: only };
  const scope = { range, calls, views, rows, keyed, hasViews, total, teams, about, aboutCalls };
  const doubted = doubts(sinceFirstStored(days, range.extent));
  const chosen = rows.find(({ api }) => api === param("api"));
  return [
    top,
    doubted.length > 0 && notice("info", doubted.join(" ")),
    headlines(scope, profiles),
    chosen && detailCards(scope, chosen),
    risksCard(scope),
    teams.some(({ team }) => team) && teamsCard(scope),
    domainsCard(scope, domains),
    ownersCard(scope),
    keyed.length < rows.length && unmatchedCard(scope),
    leftOutNote(totals),
  ];
}

function toolbar(range, { profile, domain, team, owner }, profiles, domains, owners) {
  const choose = (label, name, options, value) =>
    (options.length > 1 || value) && menu({ label, name, all: `All ${name}s`, options, value });
  const names = profiles.map((each) => each.profile);
  const teams = d3
    .sort(owners, (each) => each.team ?? undefined)
    .map((each) => each.team ?? UNASSIGNED);
  const withChosen = (options, value) => [...new Set([...options, value])].filter(Boolean);
  return html(
    "div.toolbar",
    {},
    rangeControls(range),
    choose("Profile", "profile", names, profile),
    choose("Domain", "domain", withChosen(domains, domain).sort(), domain),
    choose("Team", "team", withChosen(teams, team), team),
    owner && chip(owner === UNASSIGNED ? "No owner" : `Owner: ${owner}`, { owner: null }),
    html("span.spacer"),
    copyLink(range),
  );
}

function headlines({ range, calls, rows, keyed, hasViews, total }, profiles) {
  const tile = (id, title, ...lines) =>
    card({ id, title, size: "tile", content: () => figure(...lines) });
  const lacked = keyed.filter((row) => row.unsupported > 0);
  const doubtful = keyed.filter(isAtRisk).length - lacked.length;
  const shown = profiles.filter(({ profile }) => !calls.profile || profile === calls.profile);
  const oldest = d3.least(shown, ({ stored_at }) => new Date(stored_at));
  const unmatched = rows.length - keyed.length;
  return [
    tile(
      "called",
      "APIs called",
      count(rows.length),
      counted(total.calls, "call"),
      unmatched > 0 && `${count(unmatched)} with no compat key`,
    ),
    tile(
      "lacked",
      "APIs that some views lack",
      hasViews ? count(lacked.length) : "–",
      hasViews ? `By the views of ${formatRange(range)}` : "Nothing to weigh",
      doubtful > 0 && `${count(doubtful)} more with partial support`,
    ),
    tile(
      "together",
      "Views that lack at least one",
      hasViews ? percent(total.unsupported_share) : "–",
      lacked.length > 0 && `Worst: ${lacked[0].name}`,
      total.unknown > 0 && `Unknown for ${percent(total.unknown_share)} more`,
    ),
    tile(
      "profiled",
      "Profile",
      shown.length > 1 ? `${shown.length} together` : oldest.profile,
      `${shown.length > 1 ? "Oldest stored" : "Stored"} ${formatTime(oldest.stored_at, range.extent.timezone)}`,
    ),
  ];
}
