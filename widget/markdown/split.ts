import type { MarkedToken } from 'marked'
import type { ComponentChild } from 'preact'
import { lex } from './lexer.ts'
import { mend } from './mend.ts'
import { partsOf } from './nodes.tsx'

interface Split {
  /** The block's finished parts. */
  parts: ComponentChild[]
  /** Markdown for what is left of the block, which lexes as the same kind of block by itself. */
  rest: string
}

/** All up to the last word that follows a space or a CJK stop, short of anything that may be a table's head. */
const finishedWords = /^[^|]*[^\s|][ 。，、](?=\p{L})/u

/** Takes the finished parts off a long block that is still being written. `source` begins with the block. */
export function split(block: MarkedToken, source: string): Split | undefined {
  switch (block.type) {
    case 'list': {
      const length = block.items.slice(0, -1).reduce((sum, { raw }) => sum + raw.length, 0)
      return { parts: partsIn(block.raw).slice(0, -1), rest: source.slice(length) }
    }
    case 'table':
      return splitLines(block, source, 2)
    case 'code':
      return splitLines(block, source, block.codeBlockStyle === 'indented' ? 0 : 1)
    case 'paragraph': {
      const [words] = finishedWords.exec(block.raw) ?? []
      if (!words || mend(words) !== words.trimEnd()) return
      return { parts: partsIn(words), rest: source.slice(words.length) }
    }
  }
}

/** For a block with a part on each line, after `headLines` that the rest needs too. */
function splitLines(block: MarkedToken, source: string, headLines: number): Split {
  const parts = partsIn(block.raw).slice(0, -1)
  return { parts, rest: source.split('\n').toSpliced(headLines, parts.length).join('\n') }
}

const partsIn = (source: string) => lex(source).slice(0, 1).flatMap(partsOf)
