import { existsSync } from 'node:fs'
import { dirname, isAbsolute, join } from 'node:path'
import { isObject } from '../tools/schemas.ts'
import type { Fault } from './faults.ts'
import { type ConfigFile, OwnerError, readConfigFile } from './file.ts'

/**
 * The main file with each project's file read into it, as one document. If one of those is missing or broken,
 * it is `document` that throws, so that `files` can still be watched.
 */
export async function readDraft(path: string): Promise<ConfigFile & { files: string[] }> {
  const main = await readConfigFile(path)
  if (!isObject(main.document) || !isObject(main.document.projects)) return { ...main, files: [path] }

  const [projects, parts, files] = [main.document.projects, new Map<PropertyKey | undefined, ConfigFile>(), [path]]
  async function readProject(key: string, file: unknown) {
    const refuse = (message: string) => new OwnerError(main.locate([{ path: ['projects', key], message }]))
    if (typeof file !== 'string') throw refuse("Give the path of the project's file, such as ./shop.yaml.")
    const place = isAbsolute(file) ? file : join(dirname(path), file)
    files.push(place)
    if (!existsSync(place)) throw refuse(`There is no file ${place}. A path is relative to this file.`)
    const part = await readConfigFile(place)
    // An empty one is more likely a failed save than a wish to take the project's portals away.
    if (!isObject(part.document) || Object.keys(part.document).length === 0)
      throw refuse(`${file} must hold keys, such as "agents".`)
    projects[key] = { ...part.document, file }
    parts.set(key, part)
  }
  const unread: string[] = []
  for (const [key, file] of Object.entries(projects)) {
    await readProject(key, file).catch(({ message }: Error) => unread.push(message))
  }

  const locate = (faults: Fault[]) =>
    [...Map.groupBy(faults, ({ path }) => (path[0] === 'projects' && path.length > 2 && parts.get(path[1])) || main)]
      .map(([file, faults]) =>
        file.locate(file === main ? faults : faults.map((fault) => ({ ...fault, path: fault.path.slice(2) }))),
      )
      .join('\n')
  return {
    locate,
    files,
    get document() {
      if (unread.length > 0) throw new OwnerError(unread.join('\n'))
      return main.document
    },
  }
}
