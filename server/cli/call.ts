import type { JsonObject } from '../../protocol/chat.ts'
import { limits } from '../../protocol/limits.ts'
import { clip } from '../chats/clip.ts'
import { suggest } from '../config/faults.ts'
import { OwnerError } from '../config/file.ts'
import type { Assembly } from '../projects/assemble.ts'
import { attempt } from '../tools/attempt.ts'
import { isObject } from '../tools/schemas.ts'
import { checkArguments } from '../tools/validation.ts'
import { inspect, startingToolbox } from './inspect.ts'
import type { Options } from './options.ts'
import { plain } from './output.ts'

interface Choices {
  portal?: string
  visitor?: string
  yes?: boolean
}

export async function call({ config }: Options, name: string, json: string, { portal, visitor, yes }: Choices) {
  const input = objectFrom(json, 'The arguments')
  const claims = visitor?.startsWith('{') ? objectFrom(visitor, '--visitor') : visitor ? { id: visitor } : undefined

  await inspect(config, async ({ portals }) => {
    const { tool, key } = find(portals, name, portal, Boolean(claims))
    const { runs } = tool
    if (runs.in !== 'server') throw new OwnerError(`${name} runs only in a chat.`)
    if (tool.unavailable === 'needs-sign-in')
      throw new OwnerError(`${name} needs a signed-in visitor. Add --visitor ID.`)
    if (tool.class !== 'read' && !yes)
      throw new OwnerError(`${name} is of class ${tool.class}, and would really run. Add --yes.`)
    const misfit = checkArguments(tool.schema, input)
    if (misfit) throw new OwnerError(plain(`The arguments do not fit ${name}: ${misfit.message}.`))

    const chat = { id: 'cli', project: portals.get(key)?.project.key ?? '', portal: key, visitor: 'cli' }
    const ending = await attempt(() => runs.run(input, { chat, claims, signal: new AbortController().signal }))
    if (ending.state !== 'done')
      throw new OwnerError(plain([ending.state, ending.cause, ending.detail].filter(Boolean).join(': ')))
    console.log(plain(clip(ending.result, limits.result)))
  })
}

function find(portals: Assembly['portals'], name: string, only: string | undefined, signedIn: boolean) {
  if (only && !portals.has(only))
    throw new OwnerError(`There is no portal "${only}". ${suggest(only, [...portals.keys()])}`)
  const tools = [...portals.values()]
    .filter(({ key }) => !only || key === only)
    .flatMap((portal) =>
      startingToolbox(portal, signedIn).groups.flatMap(({ tools }) => tools.map((tool) => ({ tool, key: portal.key }))),
    )
  const found = tools.find(({ tool }) => tool.name === name)
  if (found) return found
  throw new OwnerError(
    `No agent has a server tool "${name}". "pagehand check" lists the tools, and any source that is down.`,
  )
}

function objectFrom(json: string, what: string): JsonObject {
  try {
    const value = JSON.parse(json)
    if (isObject(value)) return value
  } catch {
    // Refused below, with an example.
  }
  throw new OwnerError(`${what} must be one JSON object, in quotes for the shell: '{"id": "42"}'`)
}
