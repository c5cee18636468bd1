import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { marked } from 'marked'

export const root = join(import.meta.dirname, '../..')

export const pages = [
  'README.md',
  ...readdirSync(join(root, 'docs')).flatMap((name) => (name.endsWith('.md') ? `docs/${name}` : [])),
]

/** A page's Markdown tokens of these types, also those within lists and tables. */
export function tokensOf(page, ...types) {
  const found = []
  const tokens = marked.lexer(readFileSync(join(root, page), 'utf8'))
  void marked.walkTokens(tokens, (token) => void (types.includes(token.type) && found.push({ ...token, page })))
  return found
}
