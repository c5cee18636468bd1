import { ConfigFaults, explain, type Fault, faultsOf } from './faults.ts'
import { type Config, configSchema, type SourceSchema } from './schema.ts'
import { mayBeSecret } from './secrets.ts'

/** `$${` for a plain `${`, or else `${NAME}`, `${NAME:-default}`, or a mistake for one of them. */
const reference = /\$\$\{|\$\{(?:([A-Za-z_]\w*)(?::-([^}]*))?\})?|^\$[A-Z_][A-Z\d_]+$/g
const mistyped = `Write a variable as \${NAME} or \${NAME:-default}. For a plain "\${", write "$\${".`

export interface Resolved extends Config {
  /** What variables gave that may be a credential, each with the key that it went to. */
  secrets: [path: string, value: string][]
}

/** Fills a document in from the environment, and checks it. */
export function resolveConfig(document: unknown, env: NodeJS.ProcessEnv, sourceSchemas: SourceSchema[]): Resolved {
  const secrets: Resolved['secrets'] = []
  const unfilled = new Map<string, Fault>()
  /** A variable gives text. At these keys, that is read as a number, true or false. */
  const notText = new Set<string>()

  function fill(value: unknown, path: PropertyKey[]): unknown {
    if (Array.isArray(value)) return value.map((item, index) => fill(item, [...path, index]))
    if (value && typeof value === 'object') {
      return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, fill(item, [...path, key])]))
    }
    if (typeof value !== 'string' || !value.includes('$')) return value
    const filled = value.replace(reference, (written, name?: string, fallback?: string) => {
      if (written === '$${') return '${'
      const found = name && (env[name] || fallback)
      // Left as it is, a mistyped variable would become a secret that anyone can guess.
      const message = name ? `${name} is not set. Set it in the environment, or in .env beside this file.` : mistyped
      if (found === undefined) unfilled.set(path.join(), { path, message })
      if (name && env[name] && mayBeSecret(env[name], path)) secrets.push([path.join('.'), env[name]])
      return found ?? ''
    })
    return notText.has(path.join()) && /^(true|false|\d+(\.\d+)?)$/.test(filled)
      ? JSON.parse(filled.replace(/^0+\B/, ''))
      : filled || undefined
  }

  const schema = configSchema(sourceSchemas)
  const parse = () => schema.safeParse(fill(document, []), { error: explain })
  let result = parse()
  if (result.error) {
    for (const { code, path } of result.error.issues)
      if (code === 'invalid_type' || code === 'invalid_union') notText.add(path.join())
    result = parse()
  }
  if (result.success && unfilled.size === 0) return { ...result.data, secrets }
  const others = result.error ? faultsOf(result.error).filter(({ path }) => !unfilled.has(path.join())) : []
  throw new ConfigFaults([...unfilled.values(), ...others])
}
