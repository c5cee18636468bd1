import { existsSync } from 'node:fs'
import { resolve } from 'node:path'
import MiniSearch from 'minisearch'
import { z } from 'zod'
import type { Citation } from '../../../protocol/chat.ts'
import { ConfigFaults } from '../../config/faults.ts'
import { sourceBase } from '../../config/schema.ts'
import { text, webUrl } from '../../config/values.ts'
import { type Passage, passagesOf } from '../../documents/passages.ts'
import { searchTerms } from '../../tools/search-terms.ts'
import type { SourceKind, ToolDefinition } from '../../tools/tool.ts'
import { readDocuments } from './folder.ts'

const schema = sourceBase.extend({
  type: z.literal('knowledge'),
  access: sourceBase.shape.access.default('anyone'),
  paths: z.array(text).min(1),
  baseUrl: webUrl.optional(),
})
type KnowledgeSource = z.infer<typeof schema>

type Cited = Passage & { from: Citation }

const mostPassages = 100_000
const mostFound = 5

/** The owner's documents, searched by their words. It needs no outside service. */
export const knowledge: SourceKind<KnowledgeSource> = {
  schema,
  readsFiles: true,
  async open(source, { folder, warn }) {
    const notes: string[] = []
    const passages: Cited[] = []
    for (const [index, path] of source.paths.entries()) {
      const fault = (message: string) => new ConfigFaults([{ path: ['paths', index], message }])
      const place = resolve(folder, path)
      if (!existsSync(place)) throw fault('There is no such folder or file. A path is relative to this file.')
      const before = passages.length
      for await (const { path, title, text } of readDocuments(place, (note) => notes.push(note))) {
        const from = { title, url: source.baseUrl && addressOf(path, source.baseUrl) }
        for (const passage of passagesOf(text)) passages.push({ ...passage, from })
        if (passages.length > mostPassages)
          throw fault(`A source can hold ${mostPassages} passages. Split it, or leave some out.`)
      }
      if (passages.length === before)
        throw fault(`It has no Markdown, HTML, text, PDF or DOCX file with text in it. ${notes.at(-1) ?? ''}`.trim())
    }
    for (const note of notes) warn(note)
    return { notes, tools: [searchTool(passages, source)] }
  },
}

/** A site serves a Markdown file as a page, without the extension. */
const addressOf = (path: string, baseUrl: string) =>
  `${baseUrl.replace(/\/$/, '')}/${path
    .replace(/\.(md|markdown)$/i, '')
    .split('/')
    .map(encodeURIComponent)
    .join('/')}`

function searchTool(passages: Cited[], { description }: KnowledgeSource): ToolDefinition {
  const index = new MiniSearch({ fields: ['title', 'heading', 'text'], ...searchTerms })
  index.addAll(passages.map(({ from, heading, text }, id) => ({ id, title: from.title, heading, text })))
  return {
    name: 'search_knowledge',
    description:
      `Searches this site's own documents${description ? ` (${description})` : ''} by their words. Use it before you answer a ` +
      'question about the site, and say so if they do not tell. If nothing fits, try other words or their language.',
    class: 'read',
    isAlwaysOn: true,
    schema: {
      type: 'object',
      properties: { query: { type: 'string', minLength: 1, maxLength: 300 } },
      required: ['query'],
    },
    runs: {
      in: 'server',
      async run({ query }, { cite }) {
        const hits = index.search(String(query), { boost: { title: 1.5, heading: 2 } }).slice(0, mostFound)
        const found = hits
          .filter(({ score }) => score >= (hits[0]?.score ?? 0) / 3)
          .flatMap(({ id }) => passages[id] ?? [])
        cite?.([...new Set(found.map(({ from }) => from))])
        return {
          passages: found.map(({ from, heading, text }) => ({
            document: from.title,
            ...(from.url && { url: from.url }),
            heading,
            text,
          })),
        }
      },
    },
  }
}
