import { pipeline } from 'node:stream/promises'
import { OwnerError } from '../config/file.ts'

/** Text from elsewhere, with nothing in it that a terminal would act on. */
export const plain = (text: string) =>
  text.replace(
    /[^\P{Cc}\n\t]|\p{Bidi_Control}|[\u2028\u2029]/gu,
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

/** The escapes that keep a terminal calm are JSON's own, so this reads back the same. */
export const asJson = (value: unknown, indent = 0) => plain(JSON.stringify(value, null, indent))

export function print(rows: Record<string, string | number | null>[], json: boolean | undefined, ifEmpty: string) {
  const [first] = rows
  if (json) console.log(asJson(rows, 2))
  else if (!first) console.log(ifEmpty)
  else
    console.log(
      table([Object.keys(first), ...rows.map((row) => Object.values(row).map((cell) => cell ?? '-'))]).join('\n'),
    )
}

/** Prints as fast as the reader reads, and stops without a word when it has had enough, as `head` does. */
export async function printLines(lines: AsyncIterable<string>) {
  async function* ended() {
    for await (const line of lines) yield `${line}\n`
  }
  await pipeline(ended, process.stdout, { end: false }).catch((error: NodeJS.ErrnoException) => {
    if (error.code === 'ENOSPC') throw new OwnerError('The disk is full, so the output is cut short.')
    if (error.code !== 'EPIPE') throw error
  })
}
