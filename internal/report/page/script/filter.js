// Decides which rows of a table a filter keeps, and in which order they come.
//
// A column has text(row), which is what the reader sees, and number(row) if it is numeric.

const relations = {
  "<": (a, b) => a < b,
  "<=": (a, b) => a <= b,
  ">": (a, b) => a > b,
  ">=": (a, b) => a >= b,
};

/** Keeps the rows that meet each term of the query in one of the columns. "=text" and "> 5" test a whole cell. */
export function filtered(rows, columns, query) {
  const text = withoutCommas(query.trim().toLowerCase());
  if (text.startsWith("=")) {
    const exact = rows.filter(equalityTest(columns, text.slice(1).trim())); // a cell may have spaces
    if (exact.length > 0) return exact;
  }
  const terms = text.replace(/(?<=^|\s)(<=|>=|<|>|=)\s+(?=[-+.]?\d)/g, "$1").split(/\s+/);
  let kept = rows;
  for (const term of terms.filter(Boolean)) {
    kept = kept.filter(testOfTerm(columns, term));
  }
  return kept;
}

function testOfTerm(columns, term) {
  const [, relation, operand] = term.match(/^(<=|>=|<|>|=)(.+)$/) ?? [];
  if (relation === "=") return equalityTest(columns, operand);
  const limit = Number(operand);
  if (!Number.isNaN(limit)) {
    const holds = relations[relation];
    return (row) => columns.some((column) => column.number && holds(column.number(row), limit));
  }
  const mayBeNumber = /^[-+\d.e%]+$/.test(term);
  const searched = columns.filter((column) => mayBeNumber || !column.isNumeric);
  return (row) => searched.some((column) => searchText(column, row).includes(term));
}

/** A cell equals its text, and also its number however that is written. */
function equalityTest(columns, wanted) {
  const number = Number(wanted || NaN);
  const isEqual = (column, row) =>
    column.number?.(row) === number || searchText(column, row).replace(/^[≥≤≈!] /, "") === wanted;
  return (row) => columns.some((column) => isEqual(column, row));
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
