/** Reads a row of digits from the header, one element after another, along a trail that stays between them. */
import type { Path } from "../flow/flow.ts";
import type { Machine, Stored } from "../flow/machine.ts";
import { type Slot, spot } from "../tape/code.ts";
import { Digits } from "./digit-rows.ts";
import { along, forkFar } from "./routes.ts";
import type { DigitRow } from "./rows.ts";

export interface Elements {
  /** The paths that stay current have the next element, and `ended` are those that found none. */
  next(hint?: Slot): { value: Stored; ended: Path[] };
}

export class Walk implements Elements {
  /** It must be made just before the loop. The trail's first zero is beside the separator before the next element. */
  constructor(
    private readonly m: Machine,
    private readonly row: DigitRow,
    private readonly rows: { readonly trail: Slot; readonly carrier: Slot },
    private readonly fast: boolean,
  ) {
    const w = m.code;
    w.downward(rows.trail, () => w.add(spot(rows.trail), -1));
  }

  next(hint?: Slot): { value: Stored; ended: Path[] } {
    const { m } = this;
    const { trail, carrier } = this.rows;
    const { slot } = this.row;
    const { value, receive } = new Digits(m, this.row, carrier, this.fast).receiver(hint);
    const w = m.code;
    const route = along(w, trail);
    route.out();
    const { yes, no } = forkFar(m.flow, spot(slot, 1), carrier);
    m.flow.everywhere(route.home, no);
    m.flow.paths = yes;
    m.flow.join();
    w.add(spot(slot), 1);
    w.upward(slot, () => w.add(spot(trail), 1));
    const toCellBeingRead = (): void => {
      w.toLast(trail);
      w.scan(slot, -1);
    };
    receive({ out: toCellBeingRead, home: route.home }, true);
    route.home();
    return { value, ended: no };
  }
}
