import { z } from 'zod'
import { rules, toolClasses } from '../../protocol/policy.ts'
import { executions, modes } from '../../protocol/settings.ts'
import { capabilitySettings } from './capabilities.ts'
import { portalLimits } from './limits.ts'
import { looks } from './looks.ts'
import { checkReferences } from './references.ts'
import { headerName, headerValue, isPublicKey, isTimeZone, key, origin, text, webUrl } from './values.ts'
import { webhook } from './webhooks.ts'

export const providers = ['openai', 'anthropic', 'google', 'openai-compatible'] as const

const model = z
  .strictObject({
    provider: z.enum(providers),
    name: text,
    baseUrl: webUrl
      .refine(
        (url) => !/\/(chat\/completions|responses|messages)\/?$/.test(url),
        'End the address before the endpoint, as in https://models.example.com/v1.',
      )
      .optional(),
    apiKey: headerValue.optional(),
    headers: z.record(headerName, headerValue).default({}),
    tools: z.boolean().default(true),
    images: z.boolean().optional(),
    operator: text.optional(),
    askForUsage: z.boolean().default(true),
    returnReasoning: z.boolean().default(true),
    contextTokens: z.int().min(4_000).optional(),
    maxOutputTokens: z.int().positive().optional(),
    temperature: z.number().min(0).max(2).optional(),
    timeoutSeconds: z.number().positive().max(3_600).default(90),
  })
  .superRefine(({ provider, baseUrl, apiKey }, context) => {
    const lacks = (name: string, example: string) =>
      context.addIssue({ code: 'custom', path: [name], message: `${provider} needs this. Add "${name}: ${example}".` })
    if (provider === 'openai-compatible' && !baseUrl) lacks('baseUrl', 'https://models.example.com/v1')
    if (provider !== 'openai-compatible' && !apiKey) lacks('apiKey', `\${MODEL_KEY}`)
  })
export type ModelConfig = z.infer<typeof model>

export const weekdays = ['mon', 'tue', 'wed', 'thu', 'fri', 'sat', 'sun'] as const
const clockTime = z
  .string()
  .regex(/^(([01]?\d|2[0-3]):[0-5]\d|24:00)$/, 'Write a 24-hour time, such as 08:30.')
  .transform((time) => time.padStart(5, '0'))

const supportHours = z.strictObject({
  timeZone: z.string().refine(isTimeZone, 'Write an IANA time zone, such as Europe/Amsterdam.'),
  shifts: z.array(
    z
      .strictObject({
        days: z.array(z.enum(weekdays)).min(1).optional(),
        date: z.iso.date('Write a date as year-month-day, such as 2027-03-06.').optional(),
        from: clockTime.refine((time) => time !== '24:00', 'Write 00:00, on the next day.'),
        to: clockTime,
      })
      .refine((shift) => !shift.days !== !shift.date, 'Give either "days" or "date".')
      .refine((shift) => shift.from !== shift.to, 'This shift has no length. For a whole day, write 00:00 to 24:00.'),
  ),
})
export type SupportHours = z.infer<typeof supportHours>

export const binding = z.strictObject({
  source: key,
  startOn: z.boolean().default(false),
  only: z.union([z.literal('all'), z.array(text)], 'Write "all", or a list of tool names.').optional(),
})
export type Binding = z.infer<typeof binding>

const agent = z.strictObject({
  model,
  instructions: z.string().default(''),
  stepLimit: z.int().min(1).max(100).default(20),
  apiRounds: z.int().min(1).max(100).default(3),
  approvalSeconds: z.number().min(1).max(86_400).default(300),
  timers: z
    .union([z.boolean(), z.strictObject({ mute: z.boolean().default(false) })], 'Write true, false or { mute: true }.')
    .default(false),
  questions: z.boolean().default(true),
  supportHours: supportHours.optional(),
  ...capabilitySettings,
  tools: z.array(binding).default([]),
  rules: z.record(text, z.enum(rules)).default({}),
  classes: z.record(text, z.enum(toolClasses)).default({}),
})
export type AgentConfig = z.infer<typeof agent>

const declaredPageTool = z.strictObject({
  title: text.optional(),
  description: text.optional(),
  class: z.enum(toolClasses).optional(),
  inputSchema: z.record(z.string(), z.json()).optional(),
})

const identity = z
  .strictObject({
    secret: z.string().min(32, 'Use 32 characters or more: a short secret can be guessed from any token.').optional(),
    publicKey: z.string().refine(isPublicKey, 'Give a public key in PEM form, from -----BEGIN to the end.').optional(),
    jwksUrl: webUrl.optional(),
    issuer: text.optional(),
    audience: text.optional(),
  })
  .refine(
    ({ secret, publicKey, jwksUrl }) => [secret, publicKey, jwksUrl].filter(Boolean).length === 1,
    'Give one of "secret", "publicKey" and "jwksUrl".',
  )

const portal = z
  .strictObject({
    agent: key,
    origins: z.array(origin).min(1),
    identity: identity.optional(),
    limits: portalLimits,
    files: z.boolean().default(true),
    maskPersonalData: z.boolean().default(false),
    retentionDays: z.number().positive().optional(),
    ...looks,
    title: text.optional(),
    accent: z
      .string('Put the colour in quotes, such as "#0b6e4f": without them, # starts a comment.')
      .regex(/^#([\da-f]{3}){1,2}$/i, 'Write a hex colour, such as "#0b6e4f".')
      .optional(),
    mode: z.enum(modes).default('ask'),
    modes: z.array(z.enum(modes)).default([...modes]),
    execution: z.enum(executions).default('server'),
    executions: z.array(z.enum(executions)).default([...executions]),
    pageTools: z.record(text, declaredPageTool).default({}),
    undeclaredPageTools: z.boolean().default(true),
    pageToolSeconds: z.number().positive().max(600).default(30),
    websiteActions: z.boolean().default(false),
  })
  .superRefine((portal, context) => {
    if (portal.websiteActions && portal.executions.every((execution) => execution === 'server')) {
      const message =
        'Website actions run in the page, which Server Only leaves out. ' +
        'Set "execution: hybrid" and add hybrid to "executions", or remove "websiteActions".'
      context.addIssue({ code: 'custom', path: ['websiteActions'], message })
    }
    for (const start of ['mode', 'execution'] as const) {
      if (portal[`${start}s`].some((choice) => choice === portal[start])) continue
      const message = `Chats start with "${start}: ${portal[start]}". Add it here, or set "${start}" to one of these.`
      context.addIssue({ code: 'custom', path: [`${start}s`], message })
    }
  })
export type PortalConfig = z.infer<typeof portal>

/** What every kind of source has; each kind extends it. */
export const sourceBase = z.strictObject({
  type: z.string(),
  title: text.optional(),
  description: text.optional(),
  enabled: z.boolean().default(true),
  // No default, so that no owner opens an API to strangers by accident.
  access: z.enum(['anyone', 'identified']),
  personalData: z.enum(['pass', 'mask', 'stop']).default('pass'),
  tools: z.record(text, z.object({ enabled: z.boolean().optional() })).optional(),
})
export type SourceConfig = z.infer<typeof sourceBase>
export type SourceSchema = z.ZodType<SourceConfig> & z.core.$ZodTypeDiscriminable

const api = z.strictObject({
  token: headerValue.min(32, 'Use 32 or more random characters.'),
  tools: z.array(binding).min(1),
  mode: z.enum(modes).default('auto'),
  rules: agent.shape.rules,
  classes: agent.shape.classes,
  discoverable: z.array(key).default([]),
})

const projectOf = (source: z.ZodType<SourceConfig>) =>
  z.strictObject({
    agents: z.record(key, agent).default({}),
    sources: z.record(key, source).default({}),
    portals: z.record(key, portal).default({}),
    webhooks: z.record(key, webhook).default({}),
    api: api.optional(),
  })
export type ProjectConfig = z.infer<ReturnType<typeof projectOf>>

/** The main file is the project "default". Each other project's file has been read in under `projects`. */
export function configSchema(sourceSchemas: SourceSchema[]) {
  const source = z.discriminatedUnion('type', sourceSchemas as [SourceSchema, ...SourceSchema[]])
  const project = projectOf(source)
  const projectKey = key.refine((name) => name !== 'default', 'The main file has this name. Choose another.')
  return project
    .extend({
      projects: z.record(projectKey, project.extend({ file: z.string() }).superRefine(checkReferences)).default({}),
      sharedSources: z.record(key, source).default({}),
    })
    .superRefine(checkReferences)
    .refine(({ portals, projects, api }) => api || Object.keys({ ...portals, ...projects }).length > 0, {
      path: ['portals'],
      error: 'This is missing, so there is nothing to serve. "pagehand init" writes an example.',
    })
}
export type Config = z.infer<ReturnType<typeof configSchema>>
