/** A statement takes a limited number of values, so a long list goes in slices. */
export function* slices<Item>(items: Item[], size = 1_000) {
  for (let start = 0; start < items.length; start += size) yield items.slice(start, start + size)
}
