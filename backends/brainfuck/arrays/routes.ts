/**
 * Ways from the header to a column and back, and how a count travels along them. At the far end, that column
 * is index 0. Nothing in the header may be touched until the pointer is home again.
 */
import type { Flow, Split } from "../flow/flow.ts";
import { type Slot, type Spot, spot, type TestOptions, type Writer } from "../tape/code.ts";

export interface Route {
  out(): void;
  home(): void;
}

/** To the first zero of a row. To go out when already there does nothing, and the same holds for going home. */
export function along(w: Writer, row: Slot): Route {
  return {
    out: () => w.scan(row, 1),
    home: () => {
      w.step(row, -1);
      w.toHome(row);
    },
  };
}

/** The route that goes nowhere. */
export const HERE: Route = { out() {}, home() {} };

export function reversed(route: Route): Route {
  return { out: route.home, home: route.out };
}

/** Does something at the far end, and comes back. */
export function visit(route: Route, body: () => void): void {
  route.out();
  body();
  route.home();
}

interface Cargo {
  readonly rungs: number;
  deliver(): void;
  /** Runs once at the far end, after the last delivery. There must then be one rung, or enough for the whole count. */
  arrive?(): void;
  /** Leaves out `arrive` for a count of 0. */
  readonly unlessZero?: boolean;
}

/**
 * Empties `count`, and runs `deliver` at the far end as many times. With one rung that takes a round trip for each.
 * With more, the depth of nested brackets carries the count, so that a trip takes up to `rungs` of it:
 *
 *     [-[-[- OUT DELIVER ] OUT DELIVER ] OUT DELIVER ] HOME
 *
 * Only the innermost OUT that runs has any way to go. Each `]` then stands at the far end, so `count` must be in
 * the carrier, whose cell is 0 there too.
 */
export function ferry(
  w: Writer,
  route: Route,
  count: Spot,
  { rungs, deliver, arrive, unlessZero }: Cargo,
): void {
  const climb = (left: number): void => {
    if (left === 0) return;
    const rung = (): void => {
      climb(left - 1);
      route.out();
      deliver();
    };
    w.times(count, rung, 0.8);
  };
  const trip = (): void => {
    w.add(count, -1);
    climb(rungs - 1);
    visit(route, deliver);
  };
  const carry = (): void => {
    if (rungs > 1 && arrive) climb(rungs);
    else w.loop(count, trip, rungs > 1 ? 1 : 4);
    if (arrive) visit(route, arrive);
  };
  if (unlessZero) w.loop(count, carry, 1);
  else carry();
}

/**
 * From the far end, tests a cell of a row, which has no helpers. The options go to `Writer.test` or `Flow.fork`,
 * and each branch must begin with `enter` and go home before it ends.
 */
export function farTest(w: Writer, cell: Spot, carrier: Slot): { options: TestOptions; enter(): void } {
  const set = spot(carrier, cell.index);
  w.add(set, 1);
  return {
    options: { landings: { first: spot(cell.slot, -1), set, last: spot(carrier, -1) } },
    enter: (): void => w.add(set, -1),
  };
}

/** As `farTest`, for branches that are paths of the flow. `yes` is where the cell is not 0. */
export function forkFar(flow: Flow, cell: Spot, carrier: Slot): Split {
  const { options, enter } = farTest(flow.code, cell, carrier);
  const found = flow.fork(cell, options);
  flow.everywhere(enter, [...found.yes, ...found.no]);
  return found;
}
