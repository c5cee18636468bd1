import { own } from '../../../../protocol/settings.ts'
import { ConfigFaults } from '../../../config/faults.ts'
import { redactor } from '../../../privacy/redact.ts'
import { freeName, legalName } from '../../../tools/names.ts'
import type { ToolDefinition } from '../../../tools/tool.ts'
import type { Operation } from '../operation.ts'
import { secretsOf, toolFor } from '../tool.ts'
import type { ImportSource } from './config.ts'
import { withFixed } from './fixed.ts'
import { type Entry, fault, type Reading, strays, Unusable, wordsIn } from './reading.ts'

export interface Imported {
  tools: ToolDefinition[]
  notes: string[]
}

/** Makes a tool of every entry that can be one, and a note of every other. */
export function importTools(reading: Reading, source: ImportSource, given: string[]): Imported {
  const entries = byName(reading.entries)
  const operations = new Map<string, Operation>()
  const skipped: string[] = []
  const faults = strays(['tools'], Object.keys(source.tools), entries, 'The document has no such operation.')
  const found = new Set<string>()

  for (const [name, entry] of entries) {
    const parameters = own(source.tools, name)?.parameters ?? {}
    const foundHere = new Set<string>()
    try {
      const operation = withFixed(entry.read(), source, { ...source.parameters, ...parameters }, foundHere)
      operations.set(name, operation)
      faults.push(...unfixed(['tools', name, 'parameters'], parameters, foundHere, [operation]))
    } catch (error) {
      const reason = error instanceof Unusable ? error.message : `it cannot be read (${error})`
      skipped.push(`${name} (${entry.place}) is skipped: ${reason}.`)
    }
    for (const parameter of foundHere) found.add(parameter)
  }

  const secrets = [...new Set([...given, ...reading.secrets, ...[...operations.values()].flatMap(secretsOf)])]
  const redact = redactor(secrets)
  if (operations.size === 0) {
    throw fault('document', redact(`It has no operation that can be a tool. ${skipped.slice(0, 3).join(' ')}`.trim()))
  }
  faults.push(...unfixed(['parameters'], source.parameters, found, [...operations.values()]))
  if (faults.length > 0) throw new ConfigFaults(faults)

  const terms = { ...source, secrets }
  const tools = [...operations].flatMap(([name, operation]) => {
    const settings = own(source.tools, name) ?? {}
    // A collection's author may have pasted a key into its words too.
    const worded = { ...operation, description: redact(operation.description) }
    return settings.enabled === false ? [] : toolFor(name, worded, settings, terms)
  })
  return { tools, notes: [...skipped, ...(reading.notes?.() ?? [])].map(redact) }
}

/** All that share a name get their place added, so that which is which does not depend on their order. */
function byName(entries: Entry[]) {
  const sharing = Map.groupBy(entries, ({ name }) => legalName(name))
  const named = new Map<string, Entry>()
  const repeats = new Map<string, number>()
  for (const entry of entries) {
    const isAlone = sharing.get(legalName(entry.name))?.length === 1
    const name = isAlone ? entry.name : [entry.name, ...wordsIn(entry.place.toLowerCase())].join('_')
    // Only their order tells apart those in one place.
    const count = (repeats.get(name) ?? 0) + 1
    repeats.set(name, count)
    named.set(freeName(count > 1 ? `${name}_${count}` : name, 'other', named), entry)
  }
  return named
}

/** A misspelt name would leave the real parameter, perhaps a customer's id, for the model to set. */
function unfixed(path: string[], fixed: object, found: Set<string>, operations: Operation[]) {
  const missing = Object.keys(fixed).filter((name) => !found.has(name))
  const known = new Set(missing.length > 0 ? operations.flatMap((it) => it.arguments.map(({ name }) => name)) : [])
  return strays(path, missing, known, 'There is no such parameter.')
}
