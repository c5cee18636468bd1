import type { streamText, wrapLanguageModel } from 'ai'
import type { ModelConfig } from '../config/schema.ts'

export interface Model {
  config: ModelConfig
  language: ReturnType<typeof wrapLanguageModel>
  providerOptions?: Parameters<typeof streamText>[0]['providerOptions']
  /** Equal for two steps only if the provider would accept its own state from one in the other. */
  identity: string
  /** How large a request may be, in bytes of text. */
  room: number
  takesImages: boolean
}

/** Low for English and about right for Chinese, so that a request which seems to fit does. */
export const bytesPerToken = 3

export async function openModel(config: ModelConfig): Promise<Model> {
  const context = config.contextTokens ?? (config.provider === 'openai-compatible' ? 32_000 : 100_000)
  const forReply = Math.min(config.maxOutputTokens ?? 8_000, context / 4)
  return {
    config,
    ...(await connect(config)),
    identity: `${config.provider} ${config.baseUrl ? new URL(config.baseUrl).host : ''} ${config.name}`,
    takesImages: config.images ?? config.provider !== 'openai-compatible',
    room: Math.floor((context - forReply) * bytesPerToken),
  }
}

/** Only the provider in use is loaded, so that the server starts sooner. */
async function connect({ provider, name, baseUrl, apiKey, headers, askForUsage }: ModelConfig) {
  const settings = { baseURL: baseUrl, apiKey, headers }
  switch (provider) {
    case 'openai': {
      const { createOpenAI } = await import('@ai-sdk/openai')
      // With `store`, history would be references to items that OpenAI keeps for a month, or not at all.
      return { language: createOpenAI(settings)(name), providerOptions: { openai: { store: false } } }
    }
    case 'anthropic': {
      const { createAnthropic } = await import('@ai-sdk/anthropic')
      return { language: createAnthropic(settings)(name) }
    }
    case 'google': {
      const { createGoogle } = await import('@ai-sdk/google')
      return { language: createGoogle(settings)(name) }
    }
    case 'openai-compatible': {
      const { createOpenAICompatible } = await import('@ai-sdk/openai-compatible')
      const server = createOpenAICompatible({
        ...settings,
        name: 'compatible',
        baseURL: baseUrl ?? '',
        includeUsage: askForUsage,
      })
      return { language: server(name) }
    }
  }
}
