// Runs a compiled program on counts. Package graph defines the operations: NaN is "no value",
// so is any step that is not finite, and a condition is 1, 0 or NaN.

const operationsOnValues = {
  neg: (a) => -a,
  abs: Math.abs,
  not: (a) => 1 - a,
  add: (a, b) => a + b,
  sub: (a, b) => a - b,
  mul: (a, b) => a * b,
  div: (a, b) => a / b,
  min: Math.min,
  max: Math.max,
  less: (a, b) => Number(a < b),
  lessEq: (a, b) => Number(a <= b),
  equal: (a, b) => Number(a === b),
  notEqual: (a, b) => Number(a !== b),
  sqrt: Math.sqrt,
  pow: Math.pow,
  log: Math.log,
  log2: Math.log2,
  log10: Math.log10,
  exp: Math.exp,
  floor: Math.floor,
  ceil: Math.ceil,
  round: (a) => Math.sign(a) * Math.round(Math.abs(a)), // a half goes away from zero
};

function compute(operation, operands, counts) {
  const [a, b, c] = operands;
  switch (operation.name) {
    case "const":
      return operation.value ?? 0;
    case "input":
      return counts[operation.column ?? 0] ?? NaN;
    case "absent":
      return NaN;
    case "and":
      return a === 0 || b === 0 ? 0 : Math.min(a, b);
    case "or":
      return a === 1 || b === 1 ? 1 : Math.max(a, b);
    case "select":
      if (Number.isNaN(a)) return NaN;
      return a === 1 ? b : c;
    default:
      return operands.some(Number.isNaN) ? NaN : operationsOnValues[operation.name](...operands);
  }
}

/** Returns the value of each of the program's operations. */
export function evaluate(program, counts) {
  const values = [];
  for (const operation of program.operations) {
    const operands = (operation.operands ?? []).map((index) => values[index]);
    const value = compute(operation, operands, counts);
    values.push(Number.isFinite(value) ? value + 0 : NaN); // -0 + 0 is 0
  }
  return values;
}

/** Returns the steps behind a metric as {step, depth}, depth first and each once. */
export function stepsBehind(program, metric) {
  const steps = [];
  const seen = new Set();
  const waiting = [{ index: program.outputs[metric], depth: 0 }];
  while (waiting.length > 0) {
    const { index, depth } = waiting.pop();
    if (seen.has(index)) continue;
    seen.add(index);
    const step = program.steps[index];
    steps.push({ step, depth });
    for (const used of (step.uses ?? []).toReversed()) {
      waiting.push({ index: used, depth: depth + 1 });
    }
  }
  return steps;
}

export function outputStep(program, metric) {
  return program.steps[program.outputs[metric]];
}
