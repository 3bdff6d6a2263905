/** Comparing values of any kind. The result is the paths, sorted by the outcome. */
import type { Comparison } from "../../../ir/ops.ts";
import { MIRRORED } from "../../../ir/ops.ts";
import { union } from "../../../ir/range.ts";
import { compare, digitsOf } from "../digits/sums.ts";
import { FILLED } from "../flow/contents.ts";
import { inverse, type Path, type Split } from "../flow/flow.ts";
import { isWide, type Machine, type Stored, type Value } from "../flow/machine.ts";
import { CELL_MAX } from "../tape/cell.ts";
import { helper, keepApart, type Slot, spot } from "../tape/code.ts";
import { shiftOf } from "./arithmetic.ts";
import { areEqual, byOrder, compareNarrow, type Orders, testAndRelease, within } from "./narrow.ts";
import { isNegative, toWide } from "./wide.ts";

const OUTCOMES: Readonly<Record<Comparison, readonly (keyof Orders)[]>> = {
  eq: ["equal"],
  ne: ["less", "greater"],
  lt: ["less"],
  le: ["less", "equal"],
  gt: ["greater"],
  ge: ["equal", "greater"],
};

/** Ends the use of both values. */
export function comparison(m: Machine, op: Comparison, a: Value, b: Value): Split {
  if (typeof a === "number") return comparison(m, MIRRORED[op], typeof b === "number" ? toWide(m, b) : b, a);
  if (typeof b === "number" && (!isWide(a) || isShortConstant(op, b, m.radix))) {
    const found = withConstant(m, op, a, b);
    m.drop(a);
    return found;
  }
  const ordered = op !== "eq" && op !== "ne";
  const both = typeof b === "number" ? undefined : union(a.range, b.range);
  const narrow = typeof b !== "number" && !isWide(a) && !isWide(b) && both && both.max - both.min <= CELL_MAX;
  if (narrow && !ordered && a.slot !== b.slot && (m.owns(a) || m.owns(b))) {
    const equal = m.owns(a) ? areEqual(m, a, b) : areEqual(m, b, a);
    return op === "eq" ? equal : inverse(equal);
  }
  const [left, right] = narrow ? [a, b] : [toWide(m, a), toWide(m, b)];
  let orders: Orders;
  if (left.slot === right.slot) orders = { less: [], equal: m.flow.leave(), greater: [] };
  else orders = narrow ? compareNarrow(m, left, right, ordered) : compareWide(m, left, right, ordered);
  m.drop(left);
  m.drop(right);
  const pick = (wanted: boolean): Path[] =>
    (["less", "equal", "greater"] as const).flatMap((each) =>
      OUTCOMES[op].includes(each) === wanted ? orders[each] : [],
    );
  return { yes: pick(true), no: pick(false) };
}

/** Whether testing digit by digit, each in its own frame, is shorter than the general loop. */
function isShortConstant(op: Comparison, value: number, radix: number): boolean {
  if (op === "eq" || op === "ne") return Math.abs(value) < radix ** 3;
  const bound = op === "le" || op === "gt" ? value + 1 : value;
  const size = bound > 0 ? bound : 1 - bound;
  return size < radix ** 2 || shiftOf(size, radix).rest < radix;
}

function withConstant(m: Machine, op: Comparison, a: Stored, value: number): Split {
  if (op === "ne") return inverse(withConstant(m, "eq", a, value));
  if (op === "gt" || op === "ge") return inverse(withConstant(m, op === "gt" ? "le" : "lt", a, value));
  if (op === "le") return withConstant(m, "lt", a, value + 1);
  if (!isWide(a))
    return within(m, a.slot, op === "eq" ? { min: value, max: value } : { min: -Infinity, max: value - 1 });
  const { flow } = m;
  if (op === "eq" && value === 0) return hasDigits(m, a.slot, 0);
  if (op === "lt" && value === 0) return isNegative(m, a);
  const negative = isNegative(m, a);
  const alike =
    op === "eq" ? (value < 0 ? negative : inverse(negative)) : value > 0 ? inverse(negative) : negative;
  const sized = flow.splitFrom(alike.yes, () => {
    if (op === "eq") return hasDigits(m, a.slot, Math.abs(value));
    return value > 0 ? isBelow(m, a.slot, value) : inverse(isBelow(m, a.slot, 1 - value));
  });
  if (op === "lt" && value > 0) return { yes: [...sized.yes, ...alike.no], no: sized.no };
  return { yes: sized.yes, no: [...sized.no, ...alike.no] };
}

/** The walk up the lane stops at its end, so a short number costs few steps. It ends the use of the value. */
export function hasMoreDigits(m: Machine, value: Value, count: number): Split {
  const wide = toWide(m, value);
  const { slot } = wide;
  const flag = m.temporary("cell");
  const { code: w, contents } = m.flow;
  const climb = (index: number): void => {
    const higher = (): void => {
      if (index === count) {
        w.toHome(slot);
        w.add(spot(flag), 1);
        return w.scan(slot, 1);
      }
      w.step(slot, 1);
      climb(index + 1);
    };
    w.loop(spot(slot), higher, 0.5);
  };
  climb(0);
  w.step(slot, -1);
  w.toHome(slot);
  contents.set(flag, FILLED);
  m.drop(wide);
  return testAndRelease(m, flag);
}

function hasDigits(m: Machine, lane: Slot, value: number): Split {
  const stored = [...digitsOf(value, m.radix).map((digit) => digit + 1), 0];
  const no: Path[] = [];
  for (const [index, count] of stored.entries()) {
    const same = frameHolds(m, lane, index, count);
    no.push(...same.no);
    m.flow.paths = same.yes;
  }
  return { yes: m.flow.leave(), no };
}

function frameHolds(m: Machine, lane: Slot, index: number, count: number): Split {
  const digit = spot(lane, index);
  m.code.add(digit, -count);
  const differs = m.flow.fork(digit);
  m.flow.everywhere((w) => w.add(digit, count), [...differs.yes, ...differs.no]);
  return inverse(differs);
}

/** `bound` is above zero. */
function isBelow(m: Machine, lane: Slot, bound: number): Split {
  const { flow } = m;
  const digits = digitsOf(bound, m.radix);
  const isPower = shiftOf(bound, m.radix).rest === 1;
  const longer = flow.fork(spot(lane, isPower ? digits.length - 1 : digits.length));
  if (isPower) return inverse(longer);
  const found: Split = { yes: [], no: longer.yes };
  flow.paths = longer.no;
  for (let index = digits.length - 1; flow.reachable; index--) {
    const count = digits[index] + 1;
    const isLast = digits.slice(0, index).every((digit) => digit === 0);
    const same = isLast ? { yes: [], no: flow.leave() } : frameHolds(m, lane, index, count);
    const lower = flow.splitFrom(same.no, () => frameIsBelow(m, lane, index, count));
    found.yes.push(...lower.yes);
    found.no.push(...lower.no);
    flow.paths = same.yes;
  }
  return found;
}

function frameIsBelow(m: Machine, lane: Slot, index: number, count: number): Split {
  const donor = m.storage.laneBeside(lane);
  keepApart(lane, donor);
  const [digit, tally] = [spot(lane, index), helper(donor, 1, index)];
  const beyond = m.flow.fork(digit, { ladder: { rungs: count - 1, tally } });
  m.flow.everywhere((w) => w.move(tally, digit), [...beyond.yes, ...beyond.no]);
  return inverse(beyond);
}

function compareWide(m: Machine, a: Stored, b: Stored, ordered: boolean): Orders {
  const { flow } = m;
  const ofA = isNegative(m, a);
  const ifPositive = flow.splitFrom(ofA.no, () => isNegative(m, b));
  const ifNegative = flow.splitFrom(ofA.yes, () => isNegative(m, b));
  const orders: Orders = { less: ordered ? ifNegative.no : [], equal: [], greater: ifPositive.yes };
  if (!ordered) orders.greater.push(...ifNegative.no);
  flow.paths = [...ifPositive.no, ...ifNegative.yes];
  if (!flow.reachable) return orders;
  const sizes = byOrder(m, ordered, (order) => compare(m.code, a.slot, b.slot, order, ordered));
  const turned = (): Split =>
    ordered ? isNegative(m, b.range.min >= 0 ? b : a) : { yes: [], no: flow.leave() };
  const [smaller, larger] = [flow.splitFrom(sizes.less, turned), flow.splitFrom(sizes.greater, turned)];
  orders.equal.push(...sizes.equal);
  orders.less.push(...smaller.no, ...larger.yes);
  orders.greater.push(...larger.no, ...smaller.yes);
  return orders;
}
