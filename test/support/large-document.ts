/** 1,000 operations over 250 schemas, each of which leads to all the others. */
export function largeDocument() {
  const ref = (n) => ({ $ref: `#/components/schemas/Thing${n % 250}` })
  const field = (n) => [`field${n}`, { type: 'string', description: 'One of the many fields of this thing' }]
  const [paths, schemas] = [{}, {}]
  for (let n = 0; n < 250; n++) {
    const links = { owner: ref(n + 1), parent: ref(n * 7 + 3), parts: { type: 'array', items: ref(n * 11 + 5) } }
    schemas[`Thing${n}`] = {
      properties: { ...Object.fromEntries(Array.from({ length: 12 }, (_, n) => field(n))), ...links },
    }
    const operation = (verb, more) => ({
      operationId: `${verb}Thing${n}`,
      summary: `${verb} a thing of kind${n}`,
      ...more,
    })
    const requestBody = { content: { 'application/json': { schema: ref(n) } } }
    paths[`/things${n}/{id}`] = {
      parameters: [{ name: 'id', in: 'path', schema: { type: 'string' } }],
      ...{ get: operation('read'), delete: operation('remove') },
      ...{ put: operation('replace', { requestBody }), patch: operation('change', { requestBody }) },
    }
  }
  return { openapi: '3.1.0', paths, components: { schemas } }
}
