import { type ComponentChild, Fragment, h } from 'preact'

const blocksPerShelf = 16

/** Preact passes over a component that it has drawn before, but compares an element and all inside it again. */
export const skippable = (element: ComponentChild): ComponentChild => h(Fragment, null, element)

const shelf = (blocks: ComponentChild[]) => skippable(<div class="shelf">{blocks}</div>)

/**
 * A reply's settled blocks, in boxes of a fixed number. Preact and the browser both pass over a full
 * box in one step, where they would otherwise visit every block for each new piece of text.
 */
export class Shelves {
  #full: ComponentChild[] = []
  #last: ComponentChild[] = []

  add(blocks: ComponentChild[]) {
    this.#last.push(...blocks)
    while (this.#last.length >= blocksPerShelf) this.#full.push(shelf(this.#last.splice(0, blocksPerShelf)))
  }

  /** All of them, and then `open` in the places that it will keep once settled. */
  followedBy(open: ComponentChild[]) {
    const shelves = [...this.#full]
    const blocks = [...this.#last, ...open]
    while (blocks.length > 0) shelves.push(shelf(blocks.splice(0, blocksPerShelf)))
    return shelves
  }
}
