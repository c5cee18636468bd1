import type { SourceKind } from '../../tools/tool.ts'
import { type OpenApiSource, openApiSource } from './config.ts'

/** A tool for each operation of a Swagger 2, OpenAPI 3.0 or OpenAPI 3.1 document. */
export const openapi: SourceKind<OpenApiSource> = {
  schema: openApiSource,
  needsOnly: true,
  readsFiles: true,
  async open(source, surroundings) {
    const [{ openImport }, { readOpenApi }] = await Promise.all([
      import('../api/imports/source.ts'),
      import('./document.ts'),
    ])
    return openImport(source, surroundings, (document) => readOpenApi(document, source))
  },
}
