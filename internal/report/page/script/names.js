// Shortens long names, such as those of C++ functions.

/** Folds what is in brackets, the innermost first, until the name fits. If that is not enough, it cuts the middle. */
export function shortened(name, longest) {
  if (name.length <= longest) return name;
  const deepest = 4;
  let short = name;
  for (let depth = deepest; depth >= 1 && short.length > longest; depth--) {
    short = foldedAt(name, depth);
  }
  if (short.length <= longest) return short;
  const head = Math.floor(longest / 3); // the end of a name says the most
  const tail = longest - head - "…".length;
  return `${short.slice(0, head)}…${short.slice(-tail)}`;
}

/** Replaces what is inside this many brackets or more. */
function foldedAt(name, foldDepth) {
  // The brackets of operator<, ->, (anonymous namespace), (*T) and () open and close nothing, so each is one token.
  const tokens = name.match(/operator(?:<=>|<<|>>|->|\(\)|[<>])|\(anonymous namespace\)|\(\*\w+\)|->|\(\)|./gsu);
  let depth = 0;
  let folded = "";
  for (const token of tokens) {
    if (token === ">" || token === ")") depth = Math.max(0, depth - 1);
    if (depth < foldDepth) folded += token;
    if (token === "<" || token === "(") {
      depth++;
      if (depth === foldDepth) folded += "…";
    }
  }
  return depth === 0 ? folded : name; // if they do not match, a < may mean "less than"
}

/** Returns how many letters of a name a cell of a table has room for. */
export function roomForName() {
  return isNarrow() ? 60 : 110;
}

export function isNarrow() {
  return window.matchMedia("(max-width: 40rem)").matches;
}
