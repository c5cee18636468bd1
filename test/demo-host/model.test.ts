import assert from 'node:assert/strict'
import { test } from 'node:test'
import { modelFrom } from '../../demo-host/model.ts'

test('without a key or a base URL there is no model', () => {
  assert.equal(modelFrom({ OPENAI_API_KEY: '', MODEL_NAME: 'mine' }), undefined)
})

test('a key chooses its provider, and MODEL_NAME the model', () => {
  assert.equal(modelFrom({ GOOGLE_GENERATIVE_AI_API_KEY: 'key' }).provider, 'google')
  assert.deepEqual(modelFrom({ ANTHROPIC_API_KEY: 'key', MODEL_NAME: 'mine' }), {
    provider: 'anthropic',
    name: 'mine',
    apiKey: 'key',
  })
})

test('a base URL needs a name, and is never sent another provider’s key', () => {
  const env = { MODEL_BASE_URL: 'http://127.0.0.1/v1', OPENAI_API_KEY: 'key' }
  assert.throws(() => modelFrom(env), /set MODEL_NAME/)
  const { provider, apiKey } = modelFrom({ ...env, MODEL_NAME: 'mine' })
  assert.deepEqual([provider, apiKey], ['openai-compatible', undefined])
})
