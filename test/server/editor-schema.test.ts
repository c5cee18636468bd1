import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { Ajv } from 'ajv'
import { parse } from 'yaml'
import { root, runCli } from '../support/cli.ts'
import { scratchFolder } from '../support/server.ts'

const schema = JSON.parse(readFileSync(join(root, 'dist/pagehand.schema.json'), 'utf8'))
const ajv = new Ajv({ strict: false, validateFormats: false })
const fits = ajv.compile(schema)
const read = (...path) => parse(readFileSync(join(...path), 'utf8'), { merge: true })

test("the shipped JSON Schema accepts the demo's file, init's and a main file of projects", async () => {
  const folder = scratchFolder()
  await runCli(folder, ['init'])
  for (const file of [
    read(root, 'demo-host/pagehand.yaml'),
    read(folder, 'pagehand.yaml'),
    { projects: { a: './a.yaml' } },
  ])
    assert.ok(fits(file), ajv.errorsText(fits.errors))
})

test('it marks a stray key and a wrong value', () => {
  const portal = { agent: 'a', origins: ['https://shop.test'] }
  const verdicts = [{}, { mdoe: 'ask' }, { mode: 'always' }].map((more) =>
    fits({ portals: { shop: { ...portal, ...more } } }),
  )
  assert.deepEqual(verdicts, [true, false, false])
})
