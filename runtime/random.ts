/** The project's one seeded generator, Mulberry32. Users' seeds rest on it, so its sequence never changes. */
export class Random {
  private state = 0;

  /** Seeds that differ in any part give unrelated streams. */
  constructor(...seed: readonly (number | string)[]) {
    for (const character of seed.join("/")) this.state = this.word() ^ character.charCodeAt(0);
  }

  /** From 0 up to, but not including, 1. */
  fraction(): number {
    return this.word() / 2 ** 32;
  }

  /** From `min` to `max`, both included. */
  int(min: number, max: number): number {
    return min + Math.floor(this.fraction() * (max - min + 1));
  }

  private word(): number {
    this.state = (this.state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(this.state ^ (this.state >>> 15), this.state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return (mixed ^ (mixed >>> 14)) >>> 0;
  }
}
