import { z } from 'zod'
import { sourceBase } from '../../config/schema.ts'
import { headerName, headerValue, text, webUrl } from '../../config/values.ts'
import { auth } from '../api/auth.ts'
import { fixedValues, hasOnlyClaims, onlyClaims, scalar, toolSettings } from '../api/config.ts'
import { isClaim, placeholdersIn } from '../api/template.ts'

/** YAML reads `8080` and `true` as other things than text. */
const word = scalar.transform(String).refine((value) => !value.includes('\0'), 'Remove the null character.')

const fixedArguments = fixedValues.default({})
export type FixedArguments = z.infer<typeof fixedArguments>

export const longestSeconds = 300
const seconds = z.number().positive().max(longestSeconds)

const tool = toolSettings
  .omit({ responsePath: true, responseTemplate: true })
  .extend({ arguments: fixedArguments, timeoutSeconds: seconds.optional() })

export const mcpConfig = sourceBase
  .extend({
    type: z.literal('mcp'),
    command: text.optional(),
    args: z.array(word).optional(),
    env: z.record(text, word).optional(),
    cwd: text.optional(),
    url: webUrl.refine((url) => !/^\w+:\/\/[^/?#]*@/.test(url), 'Move the name and password to "auth".').optional(),
    transport: z.enum(['http', 'sse']).optional(),
    auth: auth.optional(),
    headers: z.record(headerName, headerValue.refine(hasOnlyClaims, onlyClaims)).optional(),
    arguments: fixedArguments,
    trustAnnotations: z.boolean().default(false),
    tools: z.record(text, tool).default({}),
    connectSeconds: seconds.default(30),
    timeoutSeconds: seconds.default(30),
    callsPerHour: z.int().positive().optional(),
  })
  .superRefine((config, context) => {
    const fault = (path: string[], message: string) => context.addIssue({ code: 'custom', path, message })
    if (!config.command === !config.url) return fault([], 'Give either "command" or "url".')

    const strays = config.url ? (['args', 'env', 'cwd'] as const) : (['transport', 'auth', 'headers'] as const)
    for (const key of strays.filter((key) => config[key])) {
      fault([key], `This goes with "${config.url ? 'command' : 'url'}". Remove it.`)
    }
    for (const key of ['url', 'auth', 'args', 'env'] as const) {
      if (!placeholdersIn(config[key] ?? null).some(isClaim)) continue
      fault([key], 'This is used before any visitor comes. Put the claim under "headers" or "arguments".')
    }
  })
export type McpConfig = z.infer<typeof mcpConfig>
