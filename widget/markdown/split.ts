import type { MarkedToken } from 'marked'
import type { ComponentChild } from 'preact'
import { lex } from './lexer.ts'
import { mend } from './mend.ts'
import { partsOf } from './nodes.tsx'

interface Split {
  block: MarkedToken
  /** The block's finished parts. */
  parts: ComponentChild[]
  /** Markdown for what is left of the block, which lexes as the same kind of block by itself. */
  rest: string
}

/** All up to the last word that follows a space or a CJK stop, short of anything that may be a table's head. */
const finishedWords = /^[^|]*[^\s|][ 。，、](?=\p{L})/u

/** Takes the finished parts off a long block that is still being written. `source` begins with the block. */
export function split({ type, raw }: MarkedToken, source: string): Split | undefined {
  if (type === 'paragraph') return splitParagraph(raw, source)
  const [block] = lex(raw)
  if (block?.type !== 'list' && block?.type !== 'table' && block?.type !== 'code') return
  const parts = partsOf(block).slice(0, -1)

  if (block.type === 'list') {
    const length = block.items.slice(0, -1).reduce((sum, item) => sum + item.raw.length, 0)
    return { block, parts, rest: source.slice(length) }
  }
  // A part on each line, below a head or a fence that the rest needs too.
  const headLines = block.type === 'table' ? 2 : block.codeBlockStyle === 'indented' ? 0 : 1
  return { block, parts, rest: source.split('\n').toSpliced(headLines, parts.length).join('\n') }
}

function splitParagraph(raw: string, source: string): Split | undefined {
  const [words] = finishedWords.exec(raw) ?? []
  if (!words || mend(words) !== words.trimEnd()) return
  const [block] = lex(words)
  return block && { block, parts: partsOf(block), rest: source.slice(words.length) }
}
