// The catalog's reports. Cards that ask the same question share one reply.
import { absolute } from "./state.js";

const FRESH_MS = 30_000;
const TIMEOUT_MS = 60_000;
// The page words its own notes, and the server's would cost it several more queries.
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
  // All expire together, so that old figures do not stand beside new ones.
  if (Date.now() > expires) {
    replies.clear();
    expires = Date.now() + FRESH_MS;
  }
  const url = reportUrl(name, options);
  if (!replies.has(url)) {
    const reply = ask(url);
    replies.set(url, reply);
    reply.catch(() => replies.delete(url));
  }
  return replies.get(url);
}

/** A report without options, as it is at this moment. */
export const freshReport = (name) => ask(`api/${name}`);

async function ask(url) {
  let response;
  try {
    response = await fetch(absolute(url), {
      headers: WITHOUT_NOTES,
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
  } catch {
    throw new ReportError("The report server did not answer. Check that it is running.");
  }
  // A proxy may answer in its place, with a page of its own.
  const body = await response.json().catch(() => null);
  if (response.ok && Array.isArray(body)) return body;
  const detail = body?.detail ?? `The server answered ${response.status}, without the report.`;
  throw new ReportError(detail, response.status);
}
