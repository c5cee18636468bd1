/** A credential belongs under `auth`, but is as often put in a header, an address or a saved request. */
import type { Json } from '../../../protocol/chat.ts'
import { looksLikeKey, namesCredential, partsOf } from '../credentials.ts'
import type { Operation } from './operation.ts'
import { fill } from './template.ts'

/** What an operation has fixed that is named like a credential or looks like one. */
export function fixedSecrets({ url, fields, body, auth }: Operation) {
  // Fewer digits than these are found in ordinary paths, such as /describeInstancesV2.
  const segments = url.split('/').filter((segment, index) => index > 2 && /(\d\D*){3}/.test(segment))
  const logins = auth.flatMap((it) => (it.type === 'basic' ? it.username : []))
  return [
    ...[...segments, ...logins].filter(looksLikeKey),
    ...fields.flatMap(({ name, value }) => secretsIn(name, value)),
    ...secretsIn('', body?.value ?? null),
  ]
}

function secretsIn(name: string, value: Json): string[] {
  if (value && typeof value === 'object') return Object.entries(value).flatMap(([key, inner]) => secretsIn(key, inner))
  if (typeof value !== 'string') return []
  const fixed = fill(value, () => '')
  const parts = partsOf(name, fixed)
  if (namesCredential(name)) return fixed === value ? [value, ...parts] : parts
  return parts.filter(looksLikeKey)
}
