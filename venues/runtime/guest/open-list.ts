/**
 * Open requests or operations, oldest first, by ids that only grow. A `Map` with so many deletions would keep making new
 * tables, and the old ones would keep finished work alive until a full garbage collection.
 */
export class OpenList<Item extends { readonly id: number }> {
  readonly items: Item[] = [];

  add(item: Item): void {
    this.items.push(item);
  }

  get(id: number): Item | undefined {
    const index = this.#indexOf(id);
    return index === -1 ? undefined : this.items[index];
  }

  /** Removes an item, and returns it. */
  take(id: number): Item | undefined {
    const { items } = this;
    let index = this.#indexOf(id);
    if (index === -1) return undefined;
    const item = items[index];
    for (; index < items.length - 1; index++) items[index] = items[index + 1] as Item;
    items.pop();
    return item;
  }

  #indexOf(id: number): number {
    let index = this.items.length - 1;
    while (index >= 0 && (this.items[index] as Item).id !== id) index--;
    return index;
  }
}
