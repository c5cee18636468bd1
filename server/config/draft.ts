import { existsSync } from 'node:fs'
import { dirname, isAbsolute, join } from 'node:path'
import { isObject } from '../tools/schemas.ts'
import type { Fault } from './faults.ts'
import { type ConfigFile, OwnerError, readConfigFile } from './file.ts'

/** The main file with each project's file read into it, as one document. */
export async function readDraft(path: string): Promise<ConfigFile & { files: string[] }> {
  const main = await readConfigFile(path)
  if (!isObject(main.document) || !isObject(main.document.projects)) return { ...main, files: [path] }

  const [projects, parts, files] = [main.document.projects, new Map<PropertyKey | undefined, ConfigFile>(), [path]]
  for (const [key, file] of Object.entries(projects)) {
    const refuse = (message: string) => new OwnerError(main.locate([{ path: ['projects', key], message }]))
    if (typeof file !== 'string') throw refuse("Give the path of the project's file, such as ./shop.yaml.")
    const place = isAbsolute(file) ? file : join(dirname(path), file)
    if (!existsSync(place)) throw refuse(`There is no file ${place}. A path is relative to this file.`)
    const part = await readConfigFile(place)
    if (!isObject(part.document)) throw refuse(`${file} must hold keys, such as "agents".`)
    projects[key] = { ...part.document, file }
    parts.set(key, part)
    files.push(place)
  }

  const locate = (faults: Fault[]) =>
    [...Map.groupBy(faults, ({ path }) => (path[0] === 'projects' && path.length > 2 && parts.get(path[1])) || main)]
      .map(([file, faults]) =>
        file.locate(file === main ? faults : faults.map((fault) => ({ ...fault, path: fault.path.slice(2) }))),
      )
      .join('\n')
  return { ...main, locate, files }
}
