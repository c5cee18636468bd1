export const products = {
  bike: { name: 'Towpath 8 city bike', detail: 'Moss green, 54 cm', cents: 89_900, stock: 3 },
  helmet: { name: 'Commuter helmet', detail: 'Sand, size M', cents: 7_900, stock: 11 },
  lock: { name: 'Hardened U-lock', detail: 'Two keys', cents: 5_450, stock: 7 },
  lights: { name: 'Rechargeable light set', detail: 'Front and rear', cents: 4_295, stock: 16 },
  pannier: { name: 'Waterproof pannier', detail: 'Ochre, 20 litres', cents: 6_400, stock: 0 },
  tyre: { name: 'Touring tyre', detail: '700 × 35c', cents: 3_650, stock: 22 },
  tube: { name: 'Inner tube', detail: '700 × 28–40c', cents: 750, stock: 48 },
  chain: { name: '8-speed chain', detail: '116 links', cents: 1_995, stock: 2 },
  saddle: { name: 'Leather saddle', detail: 'Honey', cents: 11_900, stock: 0 },
  rimPads: { name: 'Rim brake pads', detail: 'One pair', cents: 1_150, stock: 14 },
  discPads: { name: 'Disc brake pads', detail: 'One pair, resin', cents: 1_695, stock: 0 },
}
export type Product = keyof typeof products

export const euros = (cents: number) => (cents / 100).toLocaleString('en-GB', { style: 'currency', currency: 'EUR' })

const stems = (text: string) =>
  (text.toLowerCase().match(/[\p{L}\d]+/gu) ?? []).map((word) => word.replace(/s$/, '').replace('tire', 'tyre'))

/** The products whose names share the most words with the query; all of them for an empty one. */
export function searchStock(query: string) {
  const wanted = new Set(stems(query))
  const score = (name: string) => stems(name).filter((word) => wanted.has(word)).length
  const all = Object.values(products)
  const best = Math.max(wanted.size ? 1 : 0, ...all.map(({ name }) => score(name)))
  return all
    .filter(({ name }) => score(name) === best)
    .map(({ name, cents, stock }) => ({ name, price: euros(cents), inStock: stock }))
}
