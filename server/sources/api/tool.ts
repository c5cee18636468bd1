import type { JsonObject } from '../../../protocol/chat.ts'
import type { ToolClass } from '../../../protocol/policy.ts'
import { redactor } from '../../privacy/redact.ts'
import { type CallContext, type ToolDefinition, ToolError } from '../../tools/tool.ts'
import { credentialsOf } from './auth.ts'
import type { ToolSettings } from './config.ts'
import { argumentsOf, holesIn, type Method, type Operation } from './operation.ts'
import { requestFor } from './request.ts'
import { failureIn, wordResponse } from './response.ts'
import { fixedSecrets } from './secrets.ts'
import { send } from './send.ts'
import { isClaim } from './template.ts'
import { valuesFor } from './values.ts'

const usualClass: Partial<Record<Method, ToolClass>> = { GET: 'read', DELETE: 'destructive' }
const mostBytes = 5_000_000

/** What is settled for a whole source. */
export interface SourceTerms {
  timeoutSeconds: number
  callsPerHour: number
  /** Those of every tool in it, since one endpoint can echo the key of another. */
  secrets: string[]
}

/** The credentials that are known before any call. */
export const secretsOf = (operation: Operation) => [
  ...fixedSecrets(operation),
  ...operation.auth.flatMap((auth) => credentialsOf(auth, () => '')).flatMap(({ secrets }) => secrets),
]

/** The one executor: a tool that sends an operation's request, and words the answer with no credential in it. */
export function toolFor(
  name: string,
  operation: Operation,
  settings: ToolSettings,
  source: SourceTerms,
): ToolDefinition {
  const toolClass = settings.class ?? usualClass[operation.method] ?? 'unclassified'
  const timeoutSeconds = settings.timeoutSeconds ?? source.timeoutSeconds

  async function run(input: JsonObject, { claims, signal, isRead = toolClass === 'read' }: CallContext) {
    const values = valuesFor(operation, input, claims)
    const credentials = operation.auth.flatMap((auth) => credentialsOf(auth, values))
    const redact = redactor([...source.secrets, ...credentials.flatMap(({ secrets }) => secrets)])
    try {
      const answer = await send(requestFor(operation, values, credentials), {
        isRead,
        timeoutSeconds,
        mostBytes,
        signal,
      })
      const failure = failureIn(answer, isRead)
      if (failure) throw failure
      return redact(wordResponse(answer, settings, input))
    } catch (error) {
      if (error instanceof ToolError) throw new ToolError(redact(error.message), error.ending)
      // This one is logged, and its own fields may hold the address.
      throw new Error(redact((error as Error).stack ?? String(error)))
    }
  }

  return {
    name,
    title: settings.title ?? operation.title,
    description: settings.description ?? operation.description,
    class: toolClass,
    schema: schemaOf(operation),
    credits: 1,
    callsPerHour: settings.callsPerHour ?? source.callsPerHour,
    needsSignIn: holesIn(operation).some(isClaim),
    runs: { in: 'server', run },
  }
}

function schemaOf(operation: Operation): JsonObject {
  const offered = argumentsOf(operation)
  return {
    type: 'object',
    properties: Object.fromEntries(
      offered.map(({ name, schema, fallback }) => [
        name,
        fallback === undefined ? schema : { ...schema, default: fallback },
      ]),
    ),
    required: offered.filter(({ required, fallback }) => required && fallback === undefined).map(({ name }) => name),
    additionalProperties: false,
  }
}
