// Load code and styles only when they are first needed.
import { html } from "./dom.js";

/** A browser remembers a failed import, so only a reload of the page can recover from one. */
export class LoadError extends Error {}

/** The result of `loading`, such as an `import()`. It fails with a LoadError. */
export const loaded = (loading) =>
  loading.catch((cause) => {
    const advice = "The server may be down, or may have been upgraded since the page was opened.";
    throw new LoadError(`Part of the page did not load. ${advice}`, { cause });
  });

/**
 * A tab's `render`, which calls the `render` of the module that `load()` imports. `stylesheet`
 * optionally names a file in styles/.
 */
export function lazyRender(load, stylesheet) {
  let loading;
  return async (isLatest) => {
    loading ??= loaded(Promise.all([load(), stylesheet && addStylesheet(stylesheet)]));
    const [{ render }] = await loading;
    return isLatest() ? render(isLatest) : null;
  };
}

const addStylesheet = (name) =>
  new Promise((onload, onerror) => {
    const href = new URL(`../styles/${name}`, import.meta.url);
    const link = html("link", { rel: "stylesheet", href, onload, onerror });
    // The rules for touch and print must come last, to override the tab's.
    document.getElementById("overrides").before(link);
  });
