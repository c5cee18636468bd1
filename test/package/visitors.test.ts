/** What a visitor can find out, from the widget and from docs/visitors.md. */
import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { calls } from '../../protocol/texts/calls.ts'
import { controls } from '../../protocol/texts/controls.ts'
import { startSite } from '../e2e/support.ts'
import { root } from '../support/cli.ts'

test('the guide explains every reason that a row can give', () => {
  const guide = readFileSync(join(root, 'docs/visitors.md'), 'utf8')
  const reasons = Object.entries(calls).flatMap(([key, text]) => (key.startsWith('cause.') ? text.split('.')[0] : []))
  assert.ok(reasons.length > 0)
  assert.deepEqual(
    reasons.filter((reason) => !guide.includes(reason)),
    [],
  )
})

test('a mode says what it does before it is chosen', async (t) => {
  const { chat } = await (await startSite(t)).openTab()
  await chat.open()
  await chat.press('Tools')
  const auto = chat.frame.getByTitle(controls['mode.auto.hint']).getByRole('radio', { name: 'Auto', exact: true })
  assert.equal(await auto.isChecked(), false)
})
