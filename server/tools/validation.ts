import { createContext, Script } from 'node:vm'
import { Ajv2020, type ErrorObject } from 'ajv/dist/2020.js'
import addFormats from 'ajv-formats'
import type { JsonObject } from '../../protocol/chat.ts'
import { modernize, nodesOf, resolve } from './schemas.ts'

const lenient = { strict: false, logger: false } as const
const metaSchema = new Ajv2020(lenient)

/** Why a schema cannot describe a tool's arguments, if it cannot. */
export function schemaProblem(schema: JsonObject) {
  if ((schema.type ?? 'object') !== 'object') return 'its type must be "object"'
  const modern = modernize(schema)
  if (!metaSchema.validateSchema(modern))
    return metaSchema.errorsText(metaSchema.errors?.slice(0, 1), { dataVar: 'inputSchema' })
  // Compiling would find these too, but takes seconds for a page with thousands of tools.
  for (const { $ref, pattern, patternProperties } of nodesOf(modern)) {
    if (typeof $ref === 'string' && resolve(modern, $ref) === undefined)
      return `its $ref ${$ref} points to nothing in it`
    try {
      for (const source of [pattern ?? '', ...Object.keys(patternProperties ?? {})]) regExp(String(source))
    } catch (error) {
      return `it has a pattern that cannot be read (${(error as Error).message})`
    }
  }
}

export interface Misfit {
  message: string
  /** The arguments at fault. */
  fields: string[]
}

/** How arguments fail a schema, if they do. */
export function checkArguments(schema: JsonObject, input: JsonObject): Misfit | undefined {
  try {
    return withinTimeLimit(() => {
      // An instance keeps whatever it has compiled, and pages send schemas without end.
      const ajv = new Ajv2020({ ...lenient, meta: false, validateSchema: false, allErrors: true, code: { regExp } })
      const validate = addFormats(ajv).compile(modernize(schema))
      if (validate(input)) return undefined
      const errors = validate.errors?.slice(0, 10) ?? []
      return { message: errors.map(describe).join('; '), fields: [...new Set(errors.flatMap(fieldOf))] }
    })
  } catch (error) {
    return { message: `The schema cannot be applied: ${(error as Error).message}`, fields: [] }
  }
}

/** Many published patterns, such as `[\w\-\_]`, are valid only outside Unicode mode, and `\p{L}` only inside it. */
const regExp = Object.assign((pattern: string) => new RegExp(pattern, /\\[pP]\{|\\u\{/.test(pattern) ? 'u' : ''), {
  code: 'regExp',
})

function describe({ instancePath, message, params }: ErrorObject) {
  const particulars = params.allowedValues ?? params.additionalProperty
  return `${instancePath.slice(1) || 'arguments'} ${message}${particulars ? `: ${JSON.stringify(particulars)}` : ''}`
}

const fieldOf = ({ instancePath, params }: ErrorObject): string[] =>
  [instancePath.split('/')[1] ?? params.missingProperty ?? []].flat()

const caller = { context: createContext({}), script: new Script('work()') }

/** A page's schema can hold a pattern that takes years to match. Only a script's time-out can interrupt that. */
function withinTimeLimit<Result>(work: () => Result): Result {
  caller.context.work = work
  return caller.script.runInContext(caller.context, { timeout: 1_000 })
}
