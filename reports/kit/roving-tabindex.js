// Makes a table, a chart or a row of buttons one tab stop, within which the arrow keys move.
const ITEMS = "a[href], button, [tabindex]";
const STEPS = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };

/** Returns `group`. Tab goes to the item last focused, or initially to the selector `start`. */
export function rovingTabindex(group, start = ITEMS) {
  const items = [...group.querySelectorAll(ITEMS)];
  let current = group.querySelector(start) ?? items[0] ?? group;
  // Browsers make the group itself a tab stop if it scrolls, or is SVG with a focus listener.
  for (const item of [group, ...items]) item.tabIndex = -1;
  current.tabIndex = 0;
  group.setAttribute("aria-description", "The arrow keys move within it.");
  group.addEventListener("focusin", ({ target }) => {
    current.tabIndex = -1;
    current = items.includes(target) ? target : current;
    current.tabIndex = 0;
  });
  group.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.shiftKey) return;
    const next = neighbour(items, current, event.key);
    // At the edge, let the key scroll the page.
    if (!next) return;
    event.preventDefault();
    // Scroll before focusing, so that the tooltip is placed by the item's final position.
    next.scrollIntoView({ block: "nearest", inline: "nearest" });
    next.focus();
  });
  return group;
}

function neighbour(items, current, key) {
  if (key === "Home" || key === "End") return items.at(key === "Home" ? 0 : -1);
  const [step, index] = [STEPS[key], items.indexOf(current)];
  if (!step) return null;
  const row = current.closest("tr");
  if (!row) return items[index + step];
  const rowOf = (item) => item.closest("tr");
  const ahead = step > 0 ? items.slice(index + 1) : items.slice(0, index).reverse();
  if (key === "ArrowLeft" || key === "ArrowRight") return ahead.find((item) => rowOf(item) === row);
  const beyond = ahead.filter((item) => rowOf(item) !== row);
  const columnOf = (item) => item.closest("th, td").cellIndex;
  const distance = (item) => Math.abs(columnOf(item) - columnOf(current));
  const nextRow = beyond.filter((item) => rowOf(item) === rowOf(beyond[0]));
  return nextRow.sort((a, b) => distance(a) - distance(b))[0];
}
