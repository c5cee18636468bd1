import type { Tables } from '../store/tables.ts'
import { isOpen } from './chat.ts'
import type { EntryRecord } from './records.ts'

/** Splits an entry into what a browser may see and what it may not. */
export function rowOf(entry: EntryRecord, chat: string, seq: number): Tables['entries'] {
  const { step, internal, ...shown } = entry as EntryRecord & { internal?: object }
  return {
    chat,
    id: entry.id,
    seq,
    open: Number(isOpen(entry)),
    step,
    shown: JSON.stringify(shown),
    internal: internal ? JSON.stringify(internal) : null,
  }
}

export const entryOf = ({ shown, step, internal }: Tables['entries']): EntryRecord => ({
  ...JSON.parse(shown),
  step,
  ...(internal && { internal: JSON.parse(internal) }),
})
