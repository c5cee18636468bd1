/** At most `max` UTF-16 units, with no half of a pair, which model providers refuse. */
export const cut = (text: string, max: number) =>
  (text.length > max ? `${text.slice(0, max - 1)}…` : text).toWellFormed()
