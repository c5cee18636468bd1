import { setTimeout as sleep } from 'node:timers/promises'
import type { JsonObject } from '../../../../protocol/chat.ts'
import { redactor } from '../../../privacy/redact.ts'
import type { Source, SourceSurroundings, ToolDefinition } from '../../../tools/tool.ts'
import { isAddress } from '../address.ts'
import type { ImportSource } from './config.ts'
import { fetchDocument, readDocument } from './document.ts'
import type { Reading } from './reading.ts'
import { type Imported, importTools } from './tools.ts'

/** A file is read now, and its faults stop the start. An address is fetched in the background, and its faults are notes. */
export async function openImport(
  source: ImportSource,
  { folder, warn, secrets = [] }: SourceSurroundings,
  read: (document: JsonObject) => Reading,
): Promise<Source> {
  function adopt(document: JsonObject) {
    const imported = importTools(read(document), source, secrets)
    for (const note of imported.notes) warn(note)
    return imported
  }
  if (!isAddress(source.document)) return adopt(await readDocument('document', folder, source.document))

  const redact = redactor([
    ...secrets,
    ...new URL(source.document).searchParams.values(),
    ...Object.values(source.documentHeaders),
  ])
  return new RemoteImport(
    async (signal) => adopt(await fetchDocument(source, signal)),
    (error) => redact(`The document cannot be imported, and will be tried again. ${error.message}`),
    warn,
  )
}

const firstPauseMs = 1_000
const longestPauseMs = 60_000

class RemoteImport implements Source {
  tools: ToolDefinition[] = []
  notes: string[] = []
  unreachable = true
  readonly tried: Promise<void>
  readonly #closing = new AbortController()

  constructor(
    load: (signal: AbortSignal) => Promise<Imported>,
    explain: (error: Error) => string,
    warn: (note: string) => void,
  ) {
    const { signal } = this.#closing
    const attempt = async (pauseMs: number) => {
      try {
        Object.assign(this, await load(signal), { unreachable: false })
      } catch (error) {
        if (signal.aborted) return
        const note = explain(error as Error)
        if (note !== this.notes[0]) warn(note)
        this.notes = [note]
        sleep(pauseMs, undefined, { signal, ref: false }).then(
          () => attempt(Math.min(2 * pauseMs, longestPauseMs)),
          () => {},
        )
      }
    }
    this.tried = attempt(firstPauseMs)
  }

  async close() {
    this.#closing.abort()
  }
}
