import { existsSync } from 'node:fs'

/** Keys whose values are meant to be read, or say where something is. */
const openKeys = new Set<PropertyKey>(['title', 'description', 'responseTemplate', 'command', 'cwd'])

/**
 * Whether what a variable gave may be a credential. Taking out a plain setting, such as `production`, a port, an
 * address or a folder, would garble results; a key inside an address is found by its source.
 */
export const mayBeSecret = (value: string, path: PropertyKey[]) =>
  value.length >= 8 &&
  !openKeys.has(path.at(-1) ?? '') &&
  !/^([A-Z]?[a-z]{1,12}|[a-z\d.-]+\.[a-z]+(:\d+)?|[\d.]+\.\d+(:\d+)?|[a-z]+:\/\/.*)$/.test(value) &&
  !existsSync(value)
