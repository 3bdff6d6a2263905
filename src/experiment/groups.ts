import { obtain } from "../../ir/obtain.ts";

/** The items that share each key, in the order in which the keys first come. */
export function groups<Item>(items: readonly Item[], keyOf: (item: Item) => string): Item[][] {
  const byKey = new Map<string, Item[]>();
  for (const item of items) obtain(byKey, keyOf(item), () => []).push(item);
  return [...byKey.values()];
}
