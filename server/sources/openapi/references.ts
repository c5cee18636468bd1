import type { Json, JsonObject } from '../../../protocol/chat.ts'
import { isObject, resolve } from '../../tools/schemas.ts'
import { Unusable } from '../api/imports/reading.ts'

/** Follows `$ref`s within one document. One that leads out of it is never fetched: the owner did not name that place. */
export class References {
  readonly #document: JsonObject
  readonly #targets = new Map<string, Json>()

  constructor(document: JsonObject) {
    this.#document = document
  }

  /** What a node stands for, through any chain of references. */
  resolve(node: Json | undefined): Json | undefined {
    const passed = new Set<string>()
    while (isObject(node) && typeof node.$ref === 'string') {
      if (passed.has(node.$ref)) throw new Unusable(`${node.$ref} refers only to itself`)
      passed.add(node.$ref)
      node = this.target(node.$ref)
    }
    return node
  }

  target(reference: string): Json {
    const target = this.#targets.get(reference) ?? this.#find(reference)
    this.#targets.set(reference, target)
    return target
  }

  #find(reference: string) {
    if (!reference.startsWith('#')) {
      throw new Unusable(`${reference} is outside the document. Bundle the document into one file`)
    }
    const node = reference.startsWith('#/') ? resolve(this.#document, reference) : undefined
    if (node === undefined) throw new Unusable(`the document has no ${reference}`)
    return node
  }
}
