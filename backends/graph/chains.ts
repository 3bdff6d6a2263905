/** Block placement after Pettis and Hansen: the edges that gain most become fall-throughs, which links chains. */

export interface Link<B> {
  readonly from: B;
  readonly to: B;
  /** What it saves to put `to` straight after `from`. */
  readonly gain: number;
}

/** The blocks in their new order. The first stays first, and `last`, if there is one, comes last. */
export function chainBlocks<B>(blocks: readonly B[], links: readonly Link<B>[], last?: B): B[] {
  const [entry] = blocks;
  const following = new Map<B, B>();
  /** Each chain by its first block and by its last, giving the other end. */
  const tails = new Map(blocks.map((block) => [block, block]));
  const heads = new Map(tails);
  for (const { from, to, gain } of links.toSorted((a, b) => b.gain - a.gain)) {
    const [head, tail] = [heads.get(from), tails.get(to)];
    if (gain <= 0 || !head || !tail || head === to || to === entry) continue;
    // The first chain and the last stay apart, to have the others between them.
    if (head === entry && tail === last) continue;
    following.set(from, to);
    heads.delete(from);
    tails.delete(to);
    heads.set(tail, head);
    tails.set(head, tail);
  }
  const closing = last && heads.get(last);
  const starts = blocks.filter((block) => tails.has(block) && block !== closing);
  const order: B[] = [];
  for (const start of closing ? [...starts, closing] : starts) {
    for (let block: B | undefined = start; block; block = following.get(block)) order.push(block);
  }
  return order;
}
