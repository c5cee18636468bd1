import type { SourceKind } from '../../tools/tool.ts'
import { type PostmanSource, postmanSource } from './config.ts'

/** A tool for each request of a Postman collection, in format 2.0 or 2.1. */
export const postman: SourceKind<PostmanSource> = {
  schema: postmanSource,
  needsOnly: true,
  readsFiles: true,
  async open(source, surroundings) {
    const [{ openImport }, { readCollection, readEnvironment }] = await Promise.all([
      import('../api/imports/source.ts'),
      import('./collection.ts'),
    ])
    const environment = await readEnvironment(source, surroundings.folder)
    return openImport(source, surroundings, (document) => readCollection(document, environment, source))
  },
}
