/** Text from elsewhere, with nothing in it that a terminal would act on. */
export const plain = (text: string) =>
  text.replace(
    /[^\P{Cc}\n\t]|\p{Bidi_Control}/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  )

/** Rows as lines, in columns. */
export function table(rows: (string | number)[][]) {
  const cells = rows.map((row) => row.map((cell) => plain(String(cell)).replace(/\s+/g, ' ')))
  const widths = (cells[0] ?? []).map((_, column) =>
    cells.reduce((widest, row) => Math.max(widest, row[column]?.length ?? 0), 0),
  )
  return cells.map((row) =>
    row
      .map((cell, column) => cell.padEnd(widths[column] ?? 0))
      .join('  ')
      .trimEnd(),
  )
}
