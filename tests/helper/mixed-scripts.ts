/** Draws scripts that mix their own state with the built program's, each with a plain script of the same meaning. */

const NUMBERS = ["a", "b", "c"];

function drawBlock(dice, depth, context) {
  return dice.list(dice.int(1, 3), () => drawStatement(dice, depth, context));
}

function drawStatement(dice, depth, context) {
  const operand = () =>
    dice.chance(0.3) ? dice.int(0, 4) : dice.pick([...NUMBERS, "n", ...context.counters]);
  const test = () => ({
    left: operand(),
    op: dice.pick(["<", "==", ">"]),
    right: operand(),
    flag: dice.chance(0.2),
  });
  const [name, value] = [dice.pick(NUMBERS), operand()];
  const guarded = (kind) => ({
    kind: "if",
    test: test(),
    yes: [{ kind, value }],
    isPlain: dice.chance(0.5),
    jumps: true,
  });
  const simple = [
    [3, { kind: "add", name, value }],
    [2, { kind: "assign", name, value }],
    [1, { kind: "swap", name, other: dice.pick(NUMBERS) }],
    [1, { kind: "flag", value: dice.chance(0.7) }],
    [1, { kind: "text" }],
    [1, { kind: "keep text" }],
    [1, { kind: "append", value }],
    [1, { kind: "field", value }],
    [2, { kind: "print", value }],
    [context.inLoop ? 2 : 0, guarded(dice.pick(["break", "continue"]))],
    [0.6, guarded("return")],
  ];
  if (depth === 0 || dice.chance(0.45)) return dice.weighted(simple);
  const isPlain = dice.chance(0.5);
  if (dice.chance(0.5)) {
    const [yes, no] = dice.list(2, () => drawBlock(dice, depth - 1, context));
    return { kind: "if", test: test(), yes, no: dice.chance(0.5) ? no : undefined, isPlain };
  }
  const counter = `i${depth}`;
  const body = drawBlock(dice, depth - 1, { inLoop: true, counters: [...context.counters, counter] });
  return { kind: dice.pick(["for", "for", "while"]), counter, bound: dice.pick([2, 3, "n"]), body, isPlain };
}

export function drawScript(dice) {
  return {
    declared: new Set([...NUMBERS, "flag", "text", "items", "field"].filter(() => dice.chance(0.6))),
    body: [...drawBlock(dice, 2, { counters: [] }), ...drawBlock(dice, 2, { counters: [] })],
  };
}

/** With `isMeaning`, it uses nothing of the library. */
export function inPython({ declared, body }, isMeaning) {
  const block = (statements, isBuilt) =>
    statements.flatMap((each) => lines(each, isBuilt)).map((line) => `    ${line}`);
  function lines(s, isBuilt) {
    const isPlain = isMeaning || s.isPlain;
    if (s.kind === "if") {
      const { left, op, right, flag } = s.test;
      const test = `${left} ${op} ${right}${flag ? " and not flag" : ""}`;
      const no = s.no ? [isPlain ? "else:" : "with p.else_():", ...block(s.no, isBuilt)] : [];
      return [isPlain ? `if ${test}:` : `with p.if_(${test}):`, ...block(s.yes, isBuilt), ...no];
    }
    if (s.kind === "for") {
      const head = isPlain
        ? `for ${s.counter} in range(${s.bound}):`
        : `with p.range(${s.bound}) as ${s.counter}:`;
      return [head, ...block(s.body, !isPlain)];
    }
    if (s.kind === "while") {
      const test = `${s.counter} < ${s.bound}`;
      const head = isPlain ? `while ${test}:` : `with p.while_(lambda: ${test}):`;
      return [`${s.counter} = 0`, head, `    ${s.counter} += 1`, ...block(s.body, !isPlain)];
    }
    return {
      add: `${s.name} += ${s.value}`,
      assign: `${s.name} = ${s.value}`,
      swap: `${s.name}, ${s.other} = ${s.other}, ${s.name}`,
      flag: `flag = ${s.value ? "True" : "False"}`,
      text: 'text += "x"',
      "keep text": "kept = text",
      append: `items.append(${s.value})`,
      field: `state["field"] += ${s.value}`,
      print: `print(${s.value})`,
      break: isBuilt ? "p.break_()" : "break",
      continue: isBuilt ? "p.continue_()" : "continue",
      return: `return ${s.value}`,
    }[s.kind];
  }
  const first = (name, value) => (declared.has(name) && !isMeaning ? `p.int(${value})` : value);
  return [
    isMeaning ? "" : "from esolib import Program; p = Program()",
    'n, items, state = int(input()), [], {"field": 0}',
    "def main():",
    ...NUMBERS.map((name, index) => `    ${name} = ${first(name, index)}`),
    '    flag, text, kept = False, "", ""',
    ...block(body, false),
    "    print(a, b, c, flag, text, kept)",
    'print(main(), items, state["field"])',
  ].join("\n");
}

/** The body of a function of `p`; or with `isMeaning` of the number `n`, which gives what it prints. */
export function inJavaScript({ declared, body }, isMeaning) {
  const has = (name) => declared.has(name) && !isMeaning;
  const block = (statements, isBuilt) => `{ ${statements.map((each) => text(each, isBuilt)).join("\n")} }`;
  const print = (...values) => (isMeaning ? `out += [${values}].join("");` : `p.print(${values});`);
  function text(s, isBuilt) {
    const isPlain = isMeaning || s.isPlain;
    if (s.kind === "if") {
      const { left, op, right } = s.test;
      const [yes, no] = [block(s.yes, isBuilt), block(s.no ?? [], isBuilt)];
      const method = { "<": "lt", "==": "eq", ">": "gt" }[op];
      // Few are plain, since most of those are refused at once.
      if (isMeaning || (isPlain && s.test.flag && !s.jumps))
        return `if (${left} ${op} ${right}) ${yes} else ${no}`;
      return `p.if(p.int(${left}).${method}(${right}), () => ${yes}, () => ${no});`;
    }
    if (s.kind === "for" || s.kind === "while") {
      const { counter, bound } = s;
      if (isMeaning || (isPlain && bound !== "n"))
        return `for (let ${counter} = 0; ${counter} < ${bound}; ${counter}++) ${block(s.body, "plain")}`;
      return `p.range(${bound}, (${counter}) => ${block(s.body, true)});`;
    }
    const jump = (word) => (isMeaning ? `${word};` : isBuilt === true ? `p.${word}();` : "return;");
    return {
      add: has(s.name) ? `${s.name}.inc(${s.value});` : `${s.name} += ${s.value};`,
      assign: has(s.name) ? `${s.name}.set(${s.value});` : `${s.name} = ${s.value};`,
      swap:
        has(s.name) && has(s.other)
          ? `{ const t = ${s.name}; ${s.name}.set(${s.other}); ${s.other}.set(t); }`
          : `[${s.name}, ${s.other}] = [${s.other}, ${s.name}];`,
      flag: has("flag") ? `flag.set(${s.value});` : `flag = ${s.value};`,
      text: has("text") ? 'text.push("x");' : 'text += "x";',
      "keep text": "",
      append: `items.push(${typeof s.value === "string" && !isMeaning ? `p.int(${s.value})` : s.value});`,
      field: has("field") ? `state.field.inc(${s.value});` : `state.field += ${s.value};`,
      print: print(s.value, '";"'),
      break: jump("break"),
      continue: jump("continue"),
      return: isMeaning ? "return out;" : typeof s.value === "number" ? "return;" : "p.halt();",
    }[s.kind];
  }
  const first = (name, maker, value) => (has(name) ? `p.${maker}(${value})` : value);
  return [
    isMeaning ? 'let out = "";' : "const n = p.readInt();",
    ...NUMBERS.map((name, index) => `let ${name} = ${first(name, "int", index)};`),
    `let flag = ${first("flag", "bool", false)}, text = ${first("text", "string", '""')};`,
    `const items = ${first("items", "array", "[]")}, state = { field: ${first("field", "int", 0)} };`,
    block(body, false),
    print('a, " ", b, " ", c, flag, text, state.field, items.join("-")'),
    isMeaning ? "return out;" : "",
  ].join("\n");
}
