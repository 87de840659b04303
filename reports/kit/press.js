// Delays redraws while a pointer is down, since a click is lost if its target is replaced before
// the release. This is common: pressing outside an edited field fires `change`, which redraws.
const LONGEST_MS = 2000;
let [pressed, release, timer] = [null, null, 0];

/** Resolves once no button or finger is down, and the click has been handled. */
export const released = () => pressed;

function releaseIn(delay) {
  clearTimeout(timer);
  timer = setTimeout(() => {
    release?.();
    pressed = null;
  }, delay);
}

function press() {
  pressed ??= new Promise((resolve) => {
    release = resolve;
  });
  // A native menu swallows the release event, so there must be a time-out.
  releaseIn(LONGEST_MS);
}

// A tap moves the focus only with the emulated mouse events, after the finger has lifted.
for (const type of ["pointerdown", "mousedown"]) addEventListener(type, press, true);
for (const type of ["pointerup", "pointercancel", "mouseup"]) {
  addEventListener(type, () => releaseIn(0), true);
}
addEventListener("input", () => releaseIn(0), true);
