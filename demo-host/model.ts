export interface Model {
  provider: string
  name: string
  baseUrl?: string
  apiKey?: string
}

const providers = [
  { variable: 'OPENAI_API_KEY', provider: 'openai', name: 'gpt-5.4-mini' },
  { variable: 'ANTHROPIC_API_KEY', provider: 'anthropic', name: 'claude-haiku-4-5' },
  { variable: 'GOOGLE_GENERATIVE_AI_API_KEY', provider: 'google', name: 'gemini-flash-latest' },
]

/** The model that the environment asks for, if any. A base URL wins, as keys are often set for other work. */
export function modelFrom(env: NodeJS.ProcessEnv): Model | undefined {
  if (env.MODEL_BASE_URL) {
    if (!env.MODEL_NAME) throw new Error('MODEL_BASE_URL is set, so set MODEL_NAME to one of that server’s models.')
    return { provider: 'openai-compatible', name: env.MODEL_NAME, baseUrl: env.MODEL_BASE_URL, apiKey: env.MODEL_KEY }
  }
  const found = providers.find(({ variable }) => env[variable])
  return found && { provider: found.provider, name: env.MODEL_NAME || found.name, apiKey: env[found.variable] }
}
