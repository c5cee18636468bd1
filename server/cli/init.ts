import { writeFile } from 'node:fs/promises'
import { dirname, relative, sep } from 'node:path'
import { stringify } from 'yaml'
import { environmentFor, OwnerError } from '../config/file.ts'
import type { ModelConfig } from '../config/schema.ts'
import type { Options } from './options.ts'

interface Choices {
  provider?: ModelConfig['provider']
  model?: string
  baseUrl?: string
}

const hosted = {
  openai: { variable: 'OPENAI_API_KEY', model: 'gpt-5.4-mini' },
  anthropic: { variable: 'ANTHROPIC_API_KEY', model: 'claude-haiku-4-5' },
  google: { variable: 'GOOGLE_GENERATIVE_AI_API_KEY', model: 'gemini-flash-latest' },
}

export async function init({ config }: Options, choices: Choices) {
  const env = await environmentFor(config, process.env)
  const { model, needs } = modelFor(choices, env)
  const root = relative(dirname(config), '.').replaceAll(sep, '/') || '.'
  await writeFile(config, template(model, root), { flag: 'wx' }).catch((error: NodeJS.ErrnoException) => {
    const why =
      error.code === 'EEXIST' ? 'It exists already; edit it, or name another file with --config.' : error.message
    throw new OwnerError(`${config} was not written. ${why}`)
  })
  const unset = needs.filter((name) => !env[name])
  console.log(`Wrote ${config}, with the provider ${model.provider}.`)
  if (unset.length > 0) console.log(`Set ${unset.join(' and ')} in the environment, or in a .env file beside it.`)
  console.log('Keep .env out of git: it holds your keys.')
  console.log(`Then try the chat with: npx pagehand dev${config === 'pagehand.yaml' ? '' : ` --config ${config}`}`)
}

function modelFor({ provider: chosen, model, baseUrl }: Choices, env: NodeJS.ProcessEnv) {
  const withKey = (['openai', 'anthropic', 'google'] as const).find((name) => env[hosted[name].variable])
  const provider = chosen ?? (baseUrl || env.MODEL_BASE_URL ? 'openai-compatible' : (withKey ?? 'openai'))
  if (provider !== 'openai-compatible') {
    const { variable, model: usual } = hosted[provider]
    return { model: { provider, name: model ?? usual, baseUrl, apiKey: `\${${variable}}` }, needs: [variable] }
  }
  return {
    model: {
      provider,
      name: model ?? `\${MODEL_NAME}`,
      baseUrl: baseUrl ?? `\${MODEL_BASE_URL}`,
      apiKey: `\${MODEL_KEY:-}`,
    },
    needs: [model ? [] : 'MODEL_NAME', baseUrl ? [] : 'MODEL_BASE_URL'].flat(),
  }
}

const schemaFile = 'node_modules/pagehand/dist/pagehand.schema.json'

const template = (model: object, root: string) => `# yaml-language-server: $schema=${root}/${schemaFile}
# \${NAME} reads the environment, or a .env file beside this one.
agents:
  assistant:
    model: # provider: openai | anthropic | google | openai-compatible
${stringify(model).trimEnd().replace(/^/gm, '      ')}
    instructions: You help the visitors of this site. Be brief and exact.
    timers: true # the agent can come back to a chat later

portals:
  site:
    agent: assistant
    origins: # the sites that may show the chat
      - http://localhost:3000
    execution: hybrid # whose tools count: server | local (the page's) | hybrid
    mode: ask # off | read-only | ask | auto
`
