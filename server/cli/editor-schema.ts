import { z } from 'zod'
import { configSchema } from '../config/schema.ts'
import { sourceKinds } from '../sources/index.ts'

/** The JSON Schema of a file as it is written, in which `projects` holds paths. A project's file is a part of it. */
export function editorSchema() {
  const schemas = Object.values(sourceKinds).map(({ schema }) => schema)
  const schema = z.toJSONSchema(configSchema(schemas), {
    io: 'input',
    target: 'draft-7',
    unrepresentable: 'any',
    // Any value but a mapping or a list can be written as a variable.
    override({ jsonSchema: node }) {
      if (!['string', 'number', 'integer', 'boolean'].includes(`${node.type}`) || 'const' in node) return
      const { default: _, ...literal } = node
      for (const keyword of Object.keys(literal)) delete node[keyword]
      node.anyOf = [literal, { type: 'string', pattern: '\\$\\{' }]
    },
  })
  const projects = { type: 'object', additionalProperties: { type: 'string' } }
  return { title: 'Pagehand', ...schema, properties: { ...schema.properties, projects } }
}
