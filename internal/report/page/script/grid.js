// A table that sorts and filters, and whose head, totals and first column stay in view.
//
// A column is as filter.js describes, and also has a key, a title, cell(row), and perhaps a note for its head.
// Only a page of rows is in the document at a time, which keeps a long table quick.

import { sequence } from "./data.js";
import { button, chooser, h, hint, show } from "./dom.js";
import { filtered, sorted } from "./filter.js";
import { oneTabStop } from "./keys.js";
import { counted, grouped } from "./numbers.js";
import { amend, go, setting, watch } from "./state.js";

const rowsPerPage = 100;
const fewestRowsToFilter = 2;

/**
 * Makes a table. content() returns {size, columns, footer}, and is called again when one of the settings in
 * dependsOn changes. footer(rows, isFiltered), if there is one, returns {rows, remark} for the rows that are kept.
 */
export function grid({ id, caption, content, dependsOn = [], tools = null, hasFilter = true }) {
  const view = {
    id,
    caption,
    input: filterInput(id),
    columnChooser: h("span"),
    status: h("span", { class: "status", role: "status" }),
    scroller: h("div", { class: "grid" }),
    below: h("div", { class: "below" }),
  };
  const filterTools = h("span", { class: "filter" }, view.input, view.columnChooser);
  watch(dependsOn, () => {
    view.content = content();
    filterTools.hidden = !hasFilter || view.content.size < fewestRowsToFilter;
  });
  const ownKeys = ["filter", "in", "sort", "rows"].map((key) => `${id}.${key}`);
  watch([...dependsOn, ...ownKeys], () => drawGrid(view));
  return [hasFilter && h("div", { class: "tools" }, filterTools, tools, view.status), view.scroller, view.below];
}

function filterInput(id) {
  const key = `${id}.filter`;
  const oninput = ({ target }) => {
    const isFirstLetter = setting(key) === "";
    const change = isFirstLetter ? go : amend;
    change({ [key]: target.value, [`${id}.rows`]: "" });
  };
  const placeholder = "Filter: words, =exact or >5";
  return h("input", { type: "search", "aria-label": "Filter rows", placeholder, "data-key": key, oninput });
}

function drawGrid(view) {
  const { id, content } = view;
  const query = setting(`${id}.filter`);
  const searched = content.columns.find((column) => column.key === setting(`${id}.in`));
  const kept = filtered(sequence(content.size), searched ? [searched] : content.columns, query);
  const order = orderOf(view);
  const ordered = order.column ? sorted(kept, order.column, order.isDescending) : kept;
  const shown = ordered.slice(0, Number(setting(`${id}.rows`)) || rowsPerPage);
  const footer = content.footer?.(kept, kept.length < content.size) ?? { rows: [] };

  if (view.input.value !== query) view.input.value = query;
  show(view.columnChooser, columnChooser(view, searched));
  const all = counted(content.size, "row");
  show(view.status, kept.length < content.size ? `${grouped(kept.length)} of ${all}` : all);
  const head = content.columns.map((column) => headCell(id, column, order));
  const body = shown.map((row) => gridRow(content.columns, (column) => column.cell(row)));
  const parts = [h("thead", null, h("tr", null, head)), h("tbody", null, body), h("tfoot", null, footer.rows)];
  view.scroller.hidden = content.size === 0;
  show(view.scroller, oneTabStop(h("table", { "aria-label": view.caption }, parts)));
  show(view.below, moreButton(id, shown.length, kept.length), footer.remark && hint(footer.remark));
}

/** Makes a row. Its first cell names it. */
export function gridRow(columns, cellOf) {
  const cells = columns.map((column, index) => {
    if (index === 0) return h("th", { scope: "row" }, cellOf(column));
    return h("td", { class: column.isNumeric ? "number" : "text" }, cellOf(column));
  });
  return h("tr", null, cells);
}

/** The setting is the key of a column, after + or -. */
function orderOf({ id, content }) {
  const order = setting(`${id}.sort`);
  return { column: content.columns.find((column) => column.key === order.slice(1)), isDescending: order[0] === "-" };
}

function headCell(id, column, order) {
  const isSorted = order.column === column;
  const willDescend = isSorted ? !order.isDescending : column.isNumeric;
  const sort = () => go({ [`${id}.sort`]: (willDescend ? "-" : "+") + column.key });
  const direction = order.isDescending ? "descending" : "ascending";
  const attributes = { scope: "col", class: column.isNumeric && "number", "aria-sort": isSorted && direction };
  const sortButton = button(`${id}.sort.${column.key}`, column.title, sort, { class: "sort", title: column.tip });
  return h("th", attributes, sortButton, column.note && h("small", null, column.note()));
}

function columnChooser({ id, content }, searched) {
  const options = content.columns.map((column) => ({ value: column.key, text: column.title }));
  return chooser({
    key: `${id}.in`,
    label: "in",
    options: [{ value: "", text: "any column" }, ...options],
    chosen: searched?.key ?? "",
    choose: (key) => go({ [`${id}.in`]: key }),
  });
}

function moreButton(id, shown, kept) {
  if (shown >= kept) return null;
  const more = () => amend({ [`${id}.rows`]: shown + 4 * rowsPerPage });
  return button(`${id}.more`, `Showing ${grouped(shown)} of ${grouped(kept)}. Show more`, more);
}
