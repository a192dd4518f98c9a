// Keeps what the reader has chosen in the address, after the #. So Back restores a view, and a link shares it.

const watchers = [];
let chosen = new URLSearchParams(location.hash.slice(1));

/** Returns the value of a setting, or "". */
export function setting(key) {
  return chosen.get(key) ?? "";
}

/** Returns the index that a text from the address gives, or -1 unless it is a whole number below the length. */
export function parseIndex(text, length) {
  return /^\d+$/.test(text) && Number(text) < length ? Number(text) : -1;
}

/** Calls draw now, and whenever one of the settings changes. */
export function watch(keys, draw) {
  watchers.push({ keys, draw });
  draw();
}

/** Changes some settings, as a step that Back undoes. "" removes one. */
export function go(changes) {
  history.replaceState({ focus: focusedKey() }, "");
  const next = settingsWith(changes);
  history.pushState(null, "", `#${next}`);
  redraw(next, focusedKey());
}

/** Changes some settings without a new step for Back, as for one more letter in a filter. */
export function amend(changes) {
  const next = settingsWith(changes);
  history.replaceState(history.state, "", `#${next}`);
  redraw(next, focusedKey());
}

/** Calls go, and then moves the view and the focus to a part of the page. */
export function goTo(id, changes) {
  go({ ...changes, at: id });
  revealSection(id);
}

function revealSection(id) {
  const heading = document.getElementById(id)?.querySelector("h2");
  heading?.focus({ preventScroll: true });
  heading?.scrollIntoView();
}

/** Call it once, when the page is drawn. */
export function followHistory() {
  window.addEventListener("popstate", ({ state }) => {
    redraw(new URLSearchParams(location.hash.slice(1)), state?.focus ?? focusedKey());
  });
  revealSection(setting("at"));
}

function settingsWith(changes) {
  const next = new URLSearchParams(chosen);
  for (const [key, value] of Object.entries(changes)) {
    if (value === "") {
      next.delete(key);
    } else {
      next.set(key, value);
    }
  }
  return next;
}

function focusedKey() {
  return document.activeElement?.dataset?.key;
}

function redraw(next, keyToFocus) {
  const previous = chosen;
  chosen = next;
  for (const { keys, draw } of watchers) {
    if (keys.some((key) => previous.get(key) !== next.get(key))) draw();
  }
  if (keyToFocus) focusKey(keyToFocus);
}

/** Focuses the element that has the key, unless it is behind an open dialog. */
function focusKey(key) {
  const scope = document.querySelector("dialog[open]") ?? document;
  scope.querySelector(`[data-key="${CSS.escape(key)}"]`)?.focus({ preventScroll: true });
}
