/**
 * Gets arrays to a callee and back. As a rule the callee is specialised for them, which costs nothing when
 * it runs. Otherwise they are moved through its own slots: past the size budget, and when a recursive call
 * is given the caller's locals, which are the callee's locals too. Round such a call, the caller saves
 * whatever it still needs.
 */
import type { Func, Expr as IrExpr } from "../../ir/program.ts";
import type { ExprOf, Routine } from "../check/tree.ts";
import { copy, save } from "./changes.ts";
import type { Frame } from "./frame.ts";
import type { Binding } from "./layout.ts";
import { type Home, homesOf, isArray, isHome, type Part, type Place, viewOf } from "./storage.ts";

export interface Argument {
  /** Empty for a scalar. */
  readonly place: Place;
  /** The callee writes this parameter. */
  readonly isWritten: boolean;
  /** It can change during the call, under this name or another. */
  readonly changes: boolean;
}

interface Move {
  readonly source: Part;
  readonly slot: Home;
  isWritten: boolean;
}

interface Plan extends Binding {
  readonly moves: readonly Move[];
  /** Passed as they are, and so in the callee's care. */
  readonly lent: ReadonlySet<Home>;
}

/** What the caller needs after the call, besides its variables: temporaries below the mark, and these homes. */
interface Needs {
  readonly mark: number;
  readonly wanted: readonly Home[];
}

/** Writes what goes before the call. `takeBack` writes what goes after it. */
export function handOver(
  frame: Frame,
  call: ExprOf<"call">,
  args: readonly Argument[],
  destination: readonly Home[],
  { mark, wanted }: Needs,
): { func: Func; args: IrExpr[]; takeBack(): void } {
  const { w, layout } = frame;
  const { callee } = call;
  const special = planFor(frame, callee, args, destination, false);
  const plan = layout.affords(callee, special) ? special : planFor(frame, callee, args, destination, true);
  const values: IrExpr[] = [];
  for (const part of plan.params.flat()) {
    if (isHome(part)) continue;
    viewOf(part, (value) => {
      values.push(w.pin(value));
      return value;
    });
  }

  const isNeeded = (home: Home): boolean =>
    wanted.includes(home) || frame.isNeeded(home, frame.during(call).end, mark);
  const returning = plan.moves.filter(({ source, isWritten }) => isWritten && isNeeded(source as Home));
  const replaced = new Set<Part>([...destination, ...returning.map(({ source }) => source)]);
  const { group } = layout.usage.of(callee);
  const atRisk = group && group === frame.usage.group ? [...frame.homesInUse()] : [];
  const saved = atRisk.filter(
    (home) => isOwnedBy(frame, home, group) && !plan.lent.has(home) && !replaced.has(home) && isNeeded(home),
  );

  // A source in one of the callee's slots would be overwritten on its way, so it goes by a temporary.
  const slots = new Set([...plan.moves.map(({ slot }) => slot), ...plan.result]);
  const detour = ({ source }: Move): boolean => homesOf([source]).some((home) => slots.has(home));
  const sources = plan.moves.map((move) =>
    detour(move) ? frame.copied([move.source], move.slot.type) : [move.source],
  );
  const restoreSlots = save(
    w,
    saved.filter((home) => slots.has(home)),
  );
  for (const [i, { slot }] of plan.moves.entries()) copy(w, [slot], sources[i]);
  const restoreOthers = save(
    w,
    saved.filter((home) => !slots.has(home)),
  );

  function takeBack(): void {
    const isDisturbed = plan.result.some(
      (home) => saved.includes(home) || returning.some(({ source }) => source === home),
    );
    const result = isDisturbed ? frame.copied(plan.result, callee.result) : plan.result;
    const outputs = returning.map((move) => {
      if (detour(move)) return frame.copied([move.slot], move.slot.type);
      copy(w, [move.source], [move.slot]);
      return [move.source];
    });
    restoreOthers();
    restoreSlots();
    for (const [i, { source }] of returning.entries()) copy(w, [source], outputs[i]);
    copy(w, destination, result);
  }

  return { func: layout.copyFor(callee, plan).func, args: values, takeBack };
}

function isOwnedBy({ layout }: Frame, { owner }: Home, group: object | undefined): boolean {
  return group !== undefined && owner.routine !== undefined && layout.usage.of(owner.routine).group === group;
}

function planFor(
  frame: Frame,
  callee: Routine,
  args: readonly Argument[],
  destination: readonly Home[],
  isShared: boolean,
): Plan {
  const { layout } = frame;
  const { group, slotted, globalsTouched } = layout.usage.of(callee);
  const moves = new Map<Part, Move>();
  const lent = new Set<Home>();

  const params = args.map(({ place, isWritten, changes }, i) =>
    place.map((part, j): Part => {
      if (!changes && !isArray(part)) return viewOf(part, (value) => value);
      const [home] = homesOf([part]);
      const slot = layout.paramSlot(callee, callee.params[i])[j];
      let isLent: boolean;
      if (moves.has(part)) isLent = false;
      else if (part === slot || (isHome(part) && lent.has(part))) isLent = true;
      else if (globalsTouched & layout.usage.bitOf(home.owner.global)) isLent = true;
      else if (isOwnedBy(frame, home, group))
        isLent = !isShared && home.owner.isSlot === true && home.owner.routine !== callee;
      else isLent = !isShared && !(slotted.has(callee.params[i]) && group !== frame.usage.group);
      if (isLent) {
        lent.add(home);
        return part;
      }
      const move = moves.get(part) ?? { source: part, slot, isWritten };
      move.isWritten ||= isWritten;
      moves.set(part, move);
      return move.slot;
    }),
  );
  const result = destination.length > 0 && (group || isShared) ? layout.resultSlot(callee) : destination;
  return { params, result, moves: [...moves.values()], lent };
}
