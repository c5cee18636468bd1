import { existsSync } from 'node:fs'
import { readFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { parseEnv } from 'node:util'
import { type Document, type ErrorCode, isMap, isScalar, isSeq, LineCounter, parseDocument } from 'yaml'
import type { Fault } from './faults.ts'

/** A mistake that the owner can mend. Its message says it all, so it is shown without a stack. */
export class OwnerError extends Error {}

export interface ConfigFile {
  /** The content, with `${NAME}` unresolved. */
  document: unknown
  /** One line for each fault: `pagehand.yaml:7:5 agents.support.stepLimit: Use at most 100.` */
  locate(faults: Fault[]): string
}

const remedies: Partial<Record<ErrorCode, string>> = {
  TAB_AS_INDENT: 'Indent with spaces.',
  DUPLICATE_KEY: 'Remove or rename one of the two.',
  BAD_INDENT: 'Line it up with the keys beside it.',
  MULTIPLE_DOCS: 'Remove the --- line.',
}

export async function readConfigFile(path: string): Promise<ConfigFile> {
  const source = await readText(path).catch((error: NodeJS.ErrnoException) => {
    const remedy =
      error.code === 'ENOENT' ? 'Run "pagehand init" to make it, or name another with --config.' : error.message
    throw new OwnerError(`${path} cannot be read. ${remedy}`)
  })
  if (/[\0\ufffd]/.test(source)) throw new OwnerError(`${path} is not UTF-8 text. Save it as UTF-8.`)

  const oddIndent = /^ *\u00a0|^```/m.exec(source)
  if (oddIndent) {
    const line = source.slice(0, oddIndent.index).split('\n').length
    const remedy =
      oddIndent[0] === '```'
        ? 'Remove the ``` lines.'
        : 'This line is indented with non-breaking spaces. Type plain ones.'
    throw new OwnerError(`${path}:${line}:1 ${remedy}`)
  }

  const lineCounter = new LineCounter()
  const parsed = parseDocument(source, { lineCounter, merge: true, prettyErrors: false, stringKeys: true })
  const place = (offset: number) => {
    const { line, col } = lineCounter.linePos(offset)
    return `${path}:${line}:${col}`
  }
  // Later syntax errors mostly follow from the first.
  const [error] = parsed.errors
  if (error) {
    const remedy = remedies[error.code] ?? 'Check the indentation, and put a value in quotes if it holds ": " or "{".'
    throw new OwnerError(`${place(error.pos[0])} ${error.message.split(/: "|; /)[0]}. ${remedy}`)
  }

  return {
    document: contentOf(parsed, path),
    locate: (faults) =>
      faults
        .map((fault) => ({ ...fault, offset: offsetOf(parsed.contents, fault.path) ?? 0 }))
        .sort((a, b) => a.offset - b.offset)
        .map(({ offset, path, message }) => `${place(offset)} ${path.join('.') || 'the file'}: ${message}`)
        .join('\n'),
  }
}

/** The environment, over the `.env` file beside the configuration. */
export async function environmentFor(configPath: string, env: NodeJS.ProcessEnv): Promise<NodeJS.ProcessEnv> {
  const file = join(dirname(configPath), '.env')
  return { ...(existsSync(file) ? parseEnv(await readText(file)) : {}), ...env }
}

const readText = async (path: string) => new TextDecoder().decode(await readFile(path))

function contentOf(parsed: Document, path: string): unknown {
  try {
    // Through JSON, as it will be stored; that also refuses an alias that holds itself.
    return JSON.parse(JSON.stringify(parsed.toJS() ?? {}))
  } catch (error) {
    throw new OwnerError(`${path}: ${(error as Error).message.split('\n')[0]}. Check its &anchors and *aliases.`)
  }
}

/** Where the key at `path` stands, or the nearest one above it that the file has. */
function offsetOf(node: unknown, [step, ...rest]: PropertyKey[]): number | undefined {
  if (isSeq(node) && typeof step === 'number') {
    const item = node.items[step] as { range?: number[] } | undefined
    return offsetOf(item, rest) ?? item?.range?.[0]
  }
  const pair = isMap(node) ? node.items.find(({ key }) => isScalar(key) && key.value === step) : undefined
  return pair && isScalar(pair.key) ? (offsetOf(pair.value, rest) ?? pair.key.range?.[0]) : undefined
}
