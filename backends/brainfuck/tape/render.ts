/** Writes the commands out, with the moves between them. */
import { type Emitted, type Span, Unsupported } from "../../backend.ts";
import type { Op, Origin } from "./code.ts";
import { flatten } from "./flatten.ts";
import { type Extent, Layout, type LayoutOptions } from "./layout.ts";

const MOST_MEGABYTES = 256;

export function render(ops: readonly Op[], options: LayoutOptions): { emitted: Emitted; extent: Extent } {
  const code = flatten(ops);
  const layout = new Layout(code, options);
  const output = new Output();
  let farthest = 0;
  for (const { command, spot, as, amount, origin } of code) {
    const address = layout.address(spot);
    farthest = Math.max(farthest, address);
    if (as) output.renumber(layout.address(as) - address);
    else if (command === "+") output.add(address, amount, origin);
    else output.command(address, command, origin);
  }
  const emitted = {
    code: new TextEncoder().encode(output.text()),
    spans: output.spans,
    names: layout.names(),
  };
  return { emitted, extent: layout.extent(farthest) };
}

class Output {
  readonly spans: Span[] = [];
  private readonly pieces: string[] = [];
  private length = 0;
  private pointer = 0;
  /** Added to an address, it gives the numbering that `pointer` and `additions` use. */
  private shift = 0;
  /** Additions since the last other command. Their order is free, so they are done in one sweep. */
  private readonly additions = new Map<number, { amount: number; origin: Origin }>();

  text(): string {
    return this.pieces.join("");
  }

  renumber(by: number): void {
    this.shift -= by;
  }

  add(address: number, amount: number, origin: Origin): void {
    const cell = address + this.shift;
    const total = amount + (this.additions.get(cell)?.amount ?? 0);
    if (total === 0) this.additions.delete(cell);
    else this.additions.set(cell, { amount: total, origin });
  }

  command(address: number, command: string, origin: Origin): void {
    const cell = address + this.shift;
    this.sweep(cell);
    this.emit(cell, command, origin);
  }

  private sweep(destination: number): void {
    if (this.additions.size === 0) return;
    const additions = [...this.additions].sort((a, b) => a[0] - b[0]);
    if (destination < this.pointer) additions.reverse();
    for (const [cell, { amount, origin }] of additions) {
      this.emit(cell, (amount > 0 ? "+" : "-").repeat(Math.abs(amount)), origin);
    }
    this.additions.clear();
  }

  private emit(cell: number, commands: string, origin: Origin): void {
    const distance = cell - this.pointer;
    const piece = (distance > 0 ? ">" : "<").repeat(Math.abs(distance)) + commands;
    const start = this.length;
    this.pointer = cell;
    this.pieces.push(piece);
    this.length += piece.length;
    if (this.length > MOST_MEGABYTES * 2 ** 20)
      throw new Unsupported(`the Brainfuck would be over ${MOST_MEGABYTES} MB`);
    const { at, operation } = origin;
    if (at.line === 0) return;
    const last = this.spans.at(-1);
    const continues = last?.at === at && last.operation === operation && last.end === start;
    if (continues) this.spans.pop();
    this.spans.push({ start: continues ? last.start : start, end: this.length, at, operation });
  }
}
