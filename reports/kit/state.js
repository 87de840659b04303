// The URL's query is the page's only state.
const listeners = [];
let drawnFor = location.search;

export const param = (name) => new URLSearchParams(location.search).get(name) || null;

/** Each value of a parameter that may be repeated, once. */
export const params = (name) =>
  [...new Set(new URLSearchParams(location.search).getAll(name))].filter(Boolean);

/** A parameter's value as a list, whether it is none, one or several. */
export const listOf = (value) => [value ?? []].flat();

/** The parameter if it is one of `allowed`, else `fallback`. */
export const choice = (name, allowed, fallback = allowed[0]) =>
  allowed.includes(param(name)) ? param(name) : fallback;

/** A link to this page with some parameters changed. Null removes one; a list repeats it. */
export function href(changes) {
  const query = new URLSearchParams(location.search);
  for (const [name, value] of Object.entries(changes)) {
    if (value == null) query.delete(name);
    else if (Array.isArray(value)) {
      query.delete(name);
      for (const each of value) query.append(name, each);
    } else query.set(name, value);
  }
  return `?${query}`;
}

/** A path from the page as a whole URL, without the password that a link to the page may hold. */
export const absolute = (path) => new URL(path, location.origin + location.pathname).href;

/** Change parameters and draw again. With `replace`, no history entry is added. */
export const go = (changes, { replace = false } = {}) => navigate(href(changes), replace);

export function onChange(listener) {
  listeners.push(listener);
}

/** Records that the tab's links have been rendered for the current URL. */
export function markDrawn() {
  drawnFor = location.search;
}

/** The parameters that a link changes. Its others are stale if a redraw is pending. */
function changesOf(query) {
  const [from, to] = [drawnFor, query].map((each) => new URLSearchParams(each));
  const differs = (name) => JSON.stringify(from.getAll(name)) !== JSON.stringify(to.getAll(name));
  const names = [...from.keys(), ...to.keys()].filter(differs);
  return Object.fromEntries(names.map((name) => [name, to.getAll(name)]));
}

function navigate(query, replace) {
  const isSame = query === (location.search || "?");
  const url = query === "?" ? location.pathname : query;
  history[replace || isSame ? "replaceState" : "pushState"](null, "", url);
  notifyListeners();
}

function notifyListeners() {
  for (const listener of listeners) listener();
}

addEventListener("popstate", notifyListeners);
document.addEventListener("click", (event) => {
  const link = event.target.closest('a[href^="?"]');
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  const query = link.getAttribute("href");
  const isStale = link.closest("main") && drawnFor !== location.search;
  navigate(isStale ? href(changesOf(query)) : query, false);
});
