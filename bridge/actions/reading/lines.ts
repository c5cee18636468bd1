import { publicText } from '../../page/public-text.ts'
import type { Control } from './controls.ts'
import { defused } from './wording.ts'

/** Where a line begins. A long text has several, and `piece` says which. */
export interface Place {
  node: Node
  piece: number
}

/** One line of an outline. Its controls get their refs only if it is sent. */
export interface Line {
  start: Place
  parts: (string | Control)[]
}

export const textOf = ({ parts }: Line, refOf?: (control: Control) => number) =>
  parts.map((part) => (typeof part === 'string' ? part : refOf ? `[${refOf(part)}] ${part.text}` : part.text)).join(' ')

/** In characters. With one more piece or control, a line still fits in any read. */
export const longLine = 400

/** Gathers texts and controls into lines, until `take` returns false. */
export class LineWriter {
  full = false
  readonly #take: (line: Line) => boolean
  #line?: Line
  #length = 0
  /** Text is made public a run at a time, because markup may split a secret or a forged ref. */
  #run = ''
  #lead = ''

  constructor(take: (line: Line) => boolean) {
    this.#take = take
  }

  /** Marks the line as a heading or the like, if anything comes to stand on it. */
  lead(mark: string) {
    this.#lead = mark
  }

  text(text: string, node: Node, piece = 0) {
    if (!this.#line && !text.trim()) return
    const isBetweenWords = /\D\s$/.test(this.#run.slice(-2))
    if (this.#length > (isBetweenWords ? longLine : longLine * 2)) this.end()
    this.#open({ node, piece })
    this.#run += text
    this.#length += text.length
  }

  space() {
    if (this.#run) this.#run += ' '
  }

  /** A control, or words of Pagehand's own. */
  part(part: string | Control, node: Node) {
    if (this.#length > longLine) this.end()
    this.#endRun()
    this.#open({ node, piece: 0 }).parts.push(part)
    this.#length += typeof part === 'string' ? part.length : part.text.length
  }

  end() {
    this.#endRun()
    const line = this.#line
    this.#line = undefined
    this.#length = 0
    if (line?.parts.some((part) => part !== '|') && !this.full) this.full = !this.#take(line)
  }

  #open(start: Place) {
    this.#line ??= { start, parts: this.#lead ? [this.#lead] : [] }
    this.#lead = ''
    return this.#line
  }

  #endRun() {
    const text = this.#run && publicText(this.#run)
    this.#run = ''
    if (text) this.#line?.parts.push(defused(text))
  }
}
