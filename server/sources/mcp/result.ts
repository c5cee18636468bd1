import type { CallToolResult, ContentBlock } from '@modelcontextprotocol/client'
import { limits } from '../../../protocol/limits.ts'
import { clip } from '../../chats/clip.ts'
import { ToolError } from '../../tools/tool.ts'
import type { Redact } from './failures.ts'

/** What the model reads of a result. */
export function wordResult({ content, structuredContent, isError }: CallToolResult, redact: Redact) {
  const said = content.map(wordBlock).join('\n')
  const data = structuredContent === undefined ? '' : unsaidData(structuredContent, said, content)
  const text = clip(redact([said, data].filter(Boolean).join('\n')), limits.result)
  if (isError) throw new ToolError(text || 'The tool failed, and gave no reason.')
  return text || 'The call succeeded, with an empty result.'
}

function wordBlock(block: ContentBlock) {
  switch (block.type) {
    case 'text':
      return block.text
    case 'image':
    case 'audio':
      return notShown(block.type, block.mimeType, block.data)
    case 'resource_link':
      return `[link: ${[block.uri, block.title ?? block.name, block.description].filter(Boolean).join(', ')}]`
    case 'resource': {
      const { resource } = block
      if ('text' in resource) return `[resource: ${resource.uri}]\n${resource.text}`
      return notShown(`resource ${resource.uri}`, resource.mimeType ?? 'binary', resource.blob)
    }
  }
}

const notShown = (what: string, mimeType: string, base64: string) =>
  `[${what} not shown: ${mimeType}, ${Buffer.byteLength(base64, 'base64')} bytes]`

/** Most servers give their structured result as text too, but some give only a summary there. */
function unsaidData(data: unknown, said: string, content: ContentBlock[]) {
  if (said.length >= limits.result) return ''
  const binaries = new Set(content.flatMap(binaryOf))
  let isNews = !said
  const json = JSON.stringify(data, (_, value: unknown) => {
    if (typeof value === 'string' && binaries.has(value)) return undefined
    if (typeof value === 'object') return value
    isNews ||= !said.includes(String(value)) && !said.includes(JSON.stringify(value))
    return value
  })
  return isNews ? json : ''
}

function binaryOf(block: ContentBlock) {
  if (block.type === 'image' || block.type === 'audio') return block.data
  return block.type === 'resource' && 'blob' in block.resource ? block.resource.blob : []
}
