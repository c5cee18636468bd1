import { unescape as decode } from 'node:querystring'
import { credentialsOf } from '../api/auth.ts'
import { looksLikeKey, namesCredential, partsOf } from '../credentials.ts'
import type { McpConfig } from './config.ts'

/** Such as `true`, `production` or `8080`. Taking these out would garble every result. */
const plainSetting = /^([a-z]{1,12}|\d{1,5})$/

/** Every value in a source's configuration that is, or may be, a credential. */
export function secretsOf({ url, auth, headers = {}, env = {}, args = [], ...config }: McpConfig): string[] {
  const fixed = [config, ...Object.values(config.tools)].flatMap((holder) => Object.entries(holder.arguments))
  return [
    ...(url ? inUrl(url) : []),
    ...(auth ? credentialsOf(auth, () => undefined).flatMap(({ secrets }) => secrets) : []),
    ...[...Object.entries(headers), ...Object.entries(env)].flatMap(([name, value]) => inSetting(name, value)),
    ...args.flatMap((arg, index) => inArg(arg, args[index - 1] ?? '')),
    ...fixed.flatMap(([name, value]) => (namesCredential(name) ? String(value) : [])),
  ]
}

/** A visitor's claim is a credential where the header's name says so. */
export const secretsInHeaders = (headers: Record<string, string>) =>
  Object.entries(headers).flatMap(([name, value]) => (namesCredential(name) ? inSetting(name, value) : []))

/** The value, and the parts of it that a server may echo alone. */
function inSetting(name: string, value: string): string[] {
  if (plainSetting.test(value) && !namesCredential(name)) return []
  // In any other setting, or among plain words such as `openid profile`, the first word is no scheme.
  const isPhrase = value.split(' ').every((word) => plainSetting.test(word.toLowerCase()))
  const hasParts = /cookie/i.test(name) || /^(Bearer|Basic|Token) /i.test(value) || (namesCredential(name) && !isPhrase)
  return [value, ...(hasParts ? partsOf(name, value) : []), ...inUrl(value)]
}

/** Most arguments are paths and package names, which results must be free to mention. */
function inArg(arg: string, before: string) {
  const [, name = '', value = ''] = /^([\w-]+)(?:=|: +)(.+)/s.exec(arg) ?? []
  if (namesCredential(name)) return inSetting(name, value)
  if (before.startsWith('-') && namesCredential(before) && !arg.startsWith('-')) return inSetting(before, arg)
  return inUrl(value || arg)
}

function inUrl(text: string) {
  const url = URL.parse(text)
  if (!url?.host) return []
  const written = [url.password || url.username, ...url.pathname.split('/').filter(looksLikeKey)]
  return [
    ...written,
    ...written.map((part) => decode(part)),
    ...[...url.searchParams].flatMap((pair) => inSetting(...pair)),
  ]
}
