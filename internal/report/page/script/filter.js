// Decides which rows of a table a filter keeps, and in which order they come.
//
// A column has text(row), which is what the reader sees, and number(row) if it is numeric.

const relations = {
  "<": (a, b) => a < b,
  "<=": (a, b) => a <= b,
  ">": (a, b) => a > b,
  ">=": (a, b) => a >= b,
};

/** Keeps the rows that have each word of the query in one of the columns. "=text" and "> 5" test a whole cell. */
export function filtered(rows, columns, query) {
  const test = query.trim().match(/^(<=|>=|<|>|=)\s*(.+)$/);
  const limit = test ? Number(withoutCommas(test[2])) : NaN;
  if (test?.[1] === "=") {
    const wanted = withoutCommas(test[2].toLowerCase());
    return rows.filter((row) => columns.some((column) => searchText(column, row).replace(/^[≥≤≈!] /, "") === wanted));
  }
  if (!Number.isNaN(limit)) {
    const holds = relations[test[1]];
    return rows.filter((row) => columns.some((column) => column.number && holds(column.number(row), limit)));
  }
  let kept = rows;
  for (const word of withoutCommas(query.toLowerCase()).split(/\s+/).filter(Boolean)) {
    const mayBeNumber = /^[-+\d.e%]+$/.test(word);
    const searched = columns.filter((column) => mayBeNumber || !column.isNumeric);
    kept = kept.filter((row) => searched.some((column) => searchText(column, row).includes(word)));
  }
  return kept;
}

/** Removes the commas between digits, so that 7352 finds 7,352. */
function withoutCommas(text) {
  return text.replace(/(?<=\d),(?=\d{3})/g, "");
}

function searchText(column, row) {
  column.searchTexts ??= [];
  column.searchTexts[row] ??= withoutCommas(column.text(row).toLowerCase());
  return column.searchTexts[row];
}

export const naturalOrder = new Intl.Collator("en", { numeric: true });

/** Sorts by number, or else by text. Rows without a number come last either way. */
export function sorted(rows, column, isDescending) {
  const direction = isDescending ? -1 : 1;
  const keyed = rows.map((row) => ({ row, number: column.number?.(row) ?? NaN }));
  const numbered = keyed.filter(({ number }) => !Number.isNaN(number));
  numbered.sort((a, b) => direction * (a.number - b.number));
  const others = keyed.filter(({ number }) => Number.isNaN(number));
  if (!column.isNumeric) {
    others.sort((a, b) => direction * naturalOrder.compare(column.text(a.row), column.text(b.row)));
  }
  return [...numbered, ...others].map(({ row }) => row);
}
