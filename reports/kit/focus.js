// Restores the keyboard focus after a redraw. Controls are identified by their `data-key`.
let saved = null;

export function rememberFocus() {
  const active = document.activeElement;
  if (active === document.body) return;
  saved = {
    key: active.dataset.key,
    card: active.closest("section[id]")?.id,
    selection: active.selectionStart == null ? null : [active.selectionStart, active.selectionEnd],
  };
}

export function restoreFocus() {
  if (!saved || document.activeElement !== document.body) return;
  const control = document.querySelector(`[data-key="${CSS.escape(saved.key ?? "")}"]`);
  control?.focus({ preventScroll: true });
  if (document.activeElement !== control) {
    document.getElementById(saved.card)?.focus({ preventScroll: true });
  } else if (saved.selection) control.setSelectionRange(...saved.selection);
}

addEventListener("pointerdown", () => {
  saved = null;
});
