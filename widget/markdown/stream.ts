import type { MarkedToken } from 'marked'
import type { ComponentChild } from 'preact'
import { lex, lexBlocks } from './lexer.ts'
import { lexMended } from './mend.ts'
import { blockNodes, isBlock } from './nodes.tsx'
import { Shelves } from './shelves.tsx'
import type { Finished } from './split.ts'

/** An open block that is longer than this has its finished parts taken off. */
const longBlock = 400

let splitter: typeof import('./split.ts') | undefined
let loading: Promise<void> | undefined

/** The first long block fetches the code for that. Until it is here a block is lexed whole, which only takes longer. */
export function loadSplitter() {
  loading ??= import('./split.ts').then((loaded) => {
    splitter = loaded
  }, reportError)
  return loading
}

/**
 * Renders a growing text, with work that grows with what was added. Finished nodes are returned
 * again as the same objects, which Preact skips.
 *
 *   │ settled blocks │ the open block               │
 *                    │ finished parts │ tail        │
 *
 * Only the tail is lexed for every piece. A block is lexed whole once more when it settles,
 * so the guesses made while it was open leave no trace.
 */
export class MarkdownStream {
  #text = ''
  #settled = new Shelves()
  /** The source of all that is not settled. */
  #open = ''
  #finished?: Finished
  #tail = ''

  /** `text` is all of it so far. */
  write(text: string): ComponentChild[] {
    this.#append(text)
    this.#advance()
    const open = lexMended(this.#tail).filter(isBlock)
    const rejoined = this.#finished ? [splitter?.rejoin(this.#finished, open.shift())] : []
    return this.#settled.followedBy([...rejoined, ...blockNodes(open)])
  }

  end(text: string): ComponentChild[] {
    // A link's definition reaches back into settled blocks.
    if (text.includes(']:')) this.#clear()
    this.#append(text)
    return this.#settled.followedBy(blockNodes(lex(this.#open)))
  }

  #append(text: string) {
    if (!text.startsWith(this.#text)) this.#clear()
    const added = text.slice(this.#text.length).replaceAll('\r', '')
    this.#text = text
    this.#open += added
    this.#tail += added
  }

  #clear() {
    this.#text = ''
    this.#settled = new Shelves()
    this.#reopen('')
  }

  #reopen(source: string) {
    this.#open = this.#tail = source
    this.#finished = undefined
  }

  #advance() {
    let blocks = lexBlocks(decided(this.#tail))
    const changedKind = this.#finished && blocks[0] && blocks[0].type !== this.#finished.block.type
    if (changedKind || lastBlockIn(blocks) > 0) blocks = this.#settle()

    if (blocks[0] && lastBlockIn(blocks) === 0 && this.#tail.length >= longBlock) this.#shorten(blocks[0].raw)
  }

  /** `source` is the open block's, and begins the tail. */
  #shorten(source: string) {
    if (!splitter) return void loadSplitter()
    const [block] = lex(source)
    const taken = block && this.#tail.startsWith(block.raw) && splitter.split(block, this.#finished)
    if (!taken) return
    this.#finished = taken.finished
    this.#tail = taken.head + taken.rest + this.#tail.slice(block.raw.length)
  }

  /** Settles every block that has another after it, and returns the tokens that stay open. */
  #settle() {
    const source = decided(this.#open)
    const tokens = lex(source)
    const open = tokens.slice(Math.max(lastBlockIn(tokens), 0))
    const openSource = open.map(({ raw }) => raw).join('')
    // Now and then marked rewrites a token's `raw`, and then it tells no position.
    if (!source.endsWith(openSource)) {
      this.#reopen(this.#open)
      return tokens
    }
    this.#settled.add(blockNodes(tokens.slice(0, -open.length)))
    this.#reopen(this.#open.slice(source.length - openSource.length))
    return open
  }
}

/** A tag splits a paragraph in two, but a later `---` joins them again as one heading. */
const lastBlockIn = (tokens: MarkedToken[]) =>
  tokens.findLastIndex(
    (token, at) => isBlock(token) && !(tokens[at - 1]?.type === 'paragraph' && /^ *</.test(token.raw)),
  )

/** Leaves out a last line whose kind is still open: `1` may become `1.`, and join the list above. */
function decided(source: string) {
  const lineAt = source.lastIndexOf('\n') + 1
  return /^(?!\s*(?:```|<))\P{L}*\p{L}/u.test(source.slice(lineAt)) ? source : source.slice(0, lineAt)
}
