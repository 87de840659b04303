// A search field that lists matches as the user types, following the ARIA combobox pattern.
import { html, isTouchScreen, nodes } from "./dom.js";

const DEBOUNCE_MS = 150;
const MOST_MATCHES = 8;

/**
 * `search(text, limit)` resolves to `{content, isExact}` matches, best first. `choose(match)` is
 * called with the one selected. Return the same element from each render, to keep it attached.
 */
export function combobox({ id, label, placeholder, search, choose }) {
  let [matches, active, latestSearchId] = [[], -1, 0];
  // `isCurrent` is false while the list still shows the matches of an earlier text.
  let [isCurrent, wasEntered] = [false, false];
  let timer;
  const list = html("div", { id: `${id}-list`, role: "listbox", "aria-label": "Matches" });
  const status = html("p", { role: "status" });
  // A press on the list must not take the focus from the field.
  const onmousedown = (event) => event.preventDefault();
  const popup = html("div.matches", { hidden: true, onmousedown }, status, list);
  const input = html("input", {
    id,
    type: "search",
    role: "combobox",
    placeholder,
    maxlength: 200,
    autocomplete: "off",
    autocapitalize: "none",
    spellcheck: "false",
    "aria-label": label,
    "aria-autocomplete": "list",
    "aria-controls": list.id,
    "aria-expanded": "false",
    "data-key": id,
    oninput: () => startSearch(DEBOUNCE_MS),
    onblur: close,
    onkeydown,
  });

  function cancelSearch() {
    clearTimeout(timer);
    latestSearchId++;
    [isCurrent, wasEntered] = [false, false];
    activate(-1);
  }

  function close() {
    cancelSearch();
    show([], "");
  }

  function startSearch(delay) {
    cancelSearch();
    const [text, searchId] = [input.value.trim(), latestSearchId];
    if (!text) return close();
    show(matches, "Searching…");
    list.ariaBusy = "true";
    timer = setTimeout(async () => {
      let [found, message] = [[], ""];
      try {
        found = await search(text, MOST_MATCHES + 1);
        message = found.length ? "" : `Nothing matches “${text}”. Try fewer or other words.`;
      } catch (error) {
        message = error.message;
      }
      if (searchId !== latestSearchId) return;
      const exact = found.filter(({ isExact }) => isExact);
      // Enter selects only a single exact match, or the option that the user has highlighted.
      const onlyExact = exact.length === 1 ? exact[0] : null;
      if (wasEntered && onlyExact) return select(onlyExact);
      isCurrent = true;
      show(found, found.length && !onlyExact ? choicePrompt() : message);
      activate(found.indexOf(onlyExact));
    }, delay);
  }

  function choicePrompt() {
    const how = isTouchScreen() ? "Tap it." : "Click it, or mark it with the arrow keys.";
    return html(wasEntered ? "strong" : "span", {}, `Which do you mean? ${how}`);
  }

  function show(found, message) {
    matches = found.slice(0, MOST_MATCHES);
    const more = found.length > MOST_MATCHES && " More match than these: keep typing.";
    const option = (match, index) =>
      html(
        "div",
        { id: `${id}-${index}`, role: "option", onclick: () => select(match) },
        match.content,
      );
    list.replaceChildren(...matches.map(option));
    list.ariaBusy = "false";
    list.hidden = !matches.length;
    status.replaceChildren(...nodes([message, more]));
    popup.hidden = !message && !matches.length;
    input.ariaExpanded = String(matches.length > 0);
  }

  function activate(index) {
    active = index;
    for (const [place, option] of [...list.children].entries()) {
      option.ariaSelected = String(place === index);
    }
    const option = list.children[index];
    if (option) input.setAttribute("aria-activedescendant", option.id);
    else input.removeAttribute("aria-activedescendant");
    option?.scrollIntoView({ block: "nearest" });
  }

  function select(match) {
    input.value = "";
    close();
    choose(match);
  }

  function onkeydown(event) {
    if (event.isComposing) return;
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) {
      if (popup.hidden) startSearch(0);
      else if (isCurrent && matches.length)
        activate(
          active < 0 && step < 0
            ? matches.length - 1
            : (active + step + matches.length) % matches.length,
        );
    } else if (event.key === "Enter") {
      if (matches[active]) select(matches[active]);
      else {
        startSearch(0);
        wasEntered = true;
      }
    } else if (event.key === "Escape" && !popup.hidden) close();
    else return;
    event.preventDefault();
  }

  return html("div.combobox", {}, input, popup);
}
