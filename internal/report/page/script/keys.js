// Makes a table or a picture one tab stop, however many buttons it has. The arrow keys move within it.

const arrowSteps = new Map([
  ["ArrowLeft", -1],
  ["ArrowUp", -1],
  ["ArrowRight", 1],
  ["ArrowDown", 1],
]);

export function oneTabStop(container) {
  const buttons = [...container.querySelectorAll("button")];
  for (const each of buttons) each.tabIndex = -1;
  let stop = buttons[0];
  if (stop) stop.tabIndex = 0;

  container.addEventListener("focusin", ({ target }) => {
    if (!buttons.includes(target)) return;
    stop.tabIndex = -1;
    stop = target;
    stop.tabIndex = 0;
  });
  container.addEventListener("keydown", (event) => {
    const step = arrowSteps.get(event.key);
    const at = buttons.indexOf(event.target);
    if (!step || at < 0 || event.altKey || event.metaKey) return; // those keys go back and forward
    const isVertical = event.key === "ArrowUp" || event.key === "ArrowDown";
    const next = isVertical && event.target.closest("tr") ? buttonInNextRow(event.target, step) : buttons[at + step];
    next?.focus();
    event.preventDefault();
  });
  return container;
}

function buttonInNextRow(from, step) {
  const cell = from.closest("td, th");
  const rows = cell.closest("table").rows;
  for (let at = cell.parentElement.rowIndex + step; rows[at]; at += step) {
    const next = rows[at].cells[cell.cellIndex]?.querySelector("button");
    if (next) return next;
  }
  return null;
}
