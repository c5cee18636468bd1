import type { MarkedToken } from 'marked'
import type { ComponentChild } from 'preact'
import { lex } from './lexer.ts'
import { looseText, mend } from './mend.ts'
import { blockNode, blocksIn, partsOf } from './nodes.tsx'

/** What has been taken off the front of an open block, and off the block that is open inside it. */
export interface Finished {
  block: MarkedToken
  parts: ComponentChild[]
  inner?: Finished
}

/** `head + rest` is markdown for what is left of a block, and lexes as the same kind of block. */
interface Split {
  finished: Finished
  /** What opened the block: a fence, a table's head, or the markers of lists and quotations. */
  head: string
  /** The end of the block's source. */
  rest: string
}

/** After so many characters, a pipe starts no table and an open marker is taken to stay open. */
const longestGuess = 2_000
/** All up to the last word that follows a space or a CJK stop. */
const finishedWords = /^.*\S[ 。，、](?=\p{L})/su
const itemMarker = /^ *\S+(?: {1,4}(?! )| ?)/

/** An open block whole: what has been taken off it, and then what is `left`. */
export function rejoin(finished: Finished | undefined, left: MarkedToken | undefined): ComponentChild {
  if (!finished) return left && blockNode(left)
  const { block, parts, inner } = finished
  if (!inner) return blockNode(block, parts.concat(left ? partsOf(left) : []))
  const [first, ...others] = left ? blocksIn(left) : []
  return blockNode(block, [...parts, rejoin(inner, first), ...others.map((other) => blockNode(other))])
}

/** Takes the finished parts off a long block that is still being written, and adds them to those taken `before`. */
export function split(block: MarkedToken, before: Finished = { block, parts: [] }): Split | undefined {
  const taking = (parts: ComponentChild[]) => ({ block: before.block, parts: before.parts.concat(parts) })

  if (block.type === 'paragraph' || block.type === 'text') {
    const words = wordsToTake(block.raw)
    const [taken] = lex(words)
    return taken && { finished: taking(partsOf(taken)), head: '', rest: block.raw.slice(words.length) }
  }

  if (block.type === 'table' || block.type === 'code') {
    // A part on each line, below a head or a fence that the rest needs too.
    const parts = partsOf(block).slice(0, -1)
    const lines = block.raw.split(/(?<=\n)/)
    const head = lines.splice(0, block.type === 'table' ? 2 : block.codeBlockStyle === 'indented' ? 0 : 1)
    return { finished: taking(parts), head: head.join(''), rest: lines.slice(parts.length).join('') }
  }

  const children = blocksIn(block)
  const last = children.pop()
  if (!last) return
  if (children.length > 0) {
    const parts = children.map((child, at) => rejoin(at === 0 ? before.inner : undefined, child))
    return seenFrom(block, { finished: taking(parts), head: '', rest: last.raw })
  }
  const inner = split(last, before.inner)
  return inner && seenFrom(block, { ...inner, finished: { ...before, inner: inner.finished } })
}

/** Stops short of what may yet be a table's head or be closed as markup, unless that is long past. */
function wordsToTake(source: string) {
  const wordsIn = (text: string) => source.slice(0, finishedWords.exec(text)?.[0].length ?? 0)
  if (source.length > longestGuess) return wordsIn(looseText(source).slice(0, -longestGuess / 2))
  const words = wordsIn(source.replace(/\|.*/s, ''))
  return mend(words) === words.trimEnd() ? words : ''
}

/** Puts a split inside `container` in terms of its own source, whose lines have a marker or an indent in front. */
function seenFrom({ type, raw }: MarkedToken, { finished, head, rest }: Split): Split | undefined {
  const [firstLine = '', ...laterLines] = rest.trimEnd().split('\n')
  const upToLine = raw.trimEnd().split('\n')
  upToLine.length = Math.max(upToLine.length - laterLines.length, 0)
  const passed = upToLine.join('\n')
  if (!firstLine || !passed.endsWith(firstLine)) return

  const marker = type === 'blockquote' ? '> ' : type === 'list_item' ? (itemMarker.exec(raw)?.[0] ?? '') : ''
  const indent = marker.replace(/[^>]/g, ' ')
  return {
    finished,
    head: marker + head.replaceAll('\n', `\n${indent}`),
    rest: raw.slice(passed.length - firstLine.length),
  }
}
