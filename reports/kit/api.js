// Fetches reports from the server. Identical requests share one cached reply.
import { absolute } from "./state.js";

const CACHE_MS = 30_000;
const TIMEOUT_MS = 60_000;
// The page does not show the server's notes, which take several more queries.
const WITHOUT_NOTES = { "Report-Notes": "omit" };
const replies = new Map();
let expires = 0;

export class ReportError extends Error {
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

/** A report's address. Null and false are left out, and a list repeats its parameter. */
export function reportUrl(name, options) {
  const given = Object.entries(options)
    .filter(([, value]) => value != null && value !== false)
    .sort()
    .flatMap(([option, value]) => [value].flat().map((each) => [option, each]));
  return `api/${name}?${new URLSearchParams(given)}`;
}

/** A report's rows, which callers share and must not change. */
export function report(name, options = {}) {
  // All expire together, so that stale and fresh figures are never shown side by side.
  if (Date.now() > expires) {
    replies.clear();
    expires = Date.now() + CACHE_MS;
  }
  const url = reportUrl(name, options);
  if (!replies.has(url)) {
    const reply = fetchRows(url);
    replies.set(url, reply);
    reply.catch(() => replies.delete(url));
  }
  return replies.get(url);
}

/** A report that takes no options, bypassing the cache. */
export const freshReport = (name) => fetchRows(`api/${name}`);

async function fetchRows(url) {
  let response;
  try {
    response = await fetch(absolute(url), {
      headers: WITHOUT_NOTES,
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
  } catch {
    throw new ReportError("The report server did not answer. Check that it is running.");
  }
  // A proxy's error page is not JSON.
  const body = await response.json().catch(() => null);
  if (response.ok && Array.isArray(body)) return body;
  const detail = body?.detail ?? `The server answered ${response.status}, without the report.`;
  throw new ReportError(detail, response.status);
}
