import { ConfigFaults, explain, type Fault, faultsOf } from './faults.ts'
import { type Config, configSchema, type SourceSchema } from './schema.ts'

/** `${NAME}`, `${NAME:-default}`, or `$${` for a plain `${`. */
const reference = /\$\$\{|\$\{([A-Za-z_]\w*)(?::-([^}]*))?\}/g

/** Fills a document in from the environment, and checks it. */
export function resolveConfig(document: unknown, env: NodeJS.ProcessEnv, sourceSchemas: SourceSchema[]): Config {
  const unset: Fault[] = []

  function fill(value: unknown, path: PropertyKey[]): unknown {
    if (Array.isArray(value)) return value.map((item, index) => fill(item, [...path, index]))
    if (value && typeof value === 'object') {
      return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, fill(item, [...path, key])]))
    }
    if (typeof value !== 'string' || !value.includes('${')) return value
    const filled = value.replace(reference, (_, name?: string, fallback?: string) => {
      if (!name) return '${'
      const found = env[name] || fallback
      if (found === undefined) {
        unset.push({ path, message: `${name} is not set. Set it in the environment, or in .env beside this file.` })
      }
      return found ?? ''
    })
    return filled || undefined
  }

  const result = configSchema(sourceSchemas).safeParse(fill(document, []), { error: explain })
  if (result.success && unset.length === 0) return result.data
  const explained = new Set(unset.map(({ path }) => path.join()))
  const others = result.error ? faultsOf(result.error).filter(({ path }) => !explained.has(path.join())) : []
  throw new ConfigFaults([...unset, ...others])
}
