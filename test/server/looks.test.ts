import assert from 'node:assert/strict'
import { test } from 'node:test'
import { startPagehand } from '../support/server.ts'

test("the frame gets the owner's texts by language, and may fetch images only from their origins", async (t) => {
  const portal = {
    greeting: 'Hello </script>',
    prompts: { es: ['¿Horario?'] },
    texts: { 'timers.pending': { de: { one: 'Einer', other: '{count} Stück' } } },
    imageOrigins: ['https://images.shop.test/'],
  }
  const response = await fetch(`${(await startPagehand(t, { portal })).url}/widget/shop`)
  const view = JSON.parse(/id="portal">(.*?)<\/script>/.exec(await response.text())[1])
  assert.deepEqual(
    [view.greeting, view.prompts, view.texts],
    [{ default: portal.greeting }, portal.prompts, portal.texts],
  )
  assert.match(response.headers.get('content-security-policy'), /img-src 'self' data: https:\/\/images\.shop\.test;/)
})

const mistakes = {
  'a text that does not exist': [
    { texts: { 'composer.sent': 'Go' } },
    /composer\.sent: .*Did you mean "composer\.send"/,
  ],
  'a placeholder that is not filled in': [
    { texts: { 'chat.wake': { fr: '{titre}' } } },
    /chat\.wake\.fr: Only {title}/,
  ],
  'plural forms without "other"': [{ texts: { 'tools.count': { en: { one: 'One' } } } }, /en\.other: This is missing/],
  'a language by its name': [{ greeting: { Spanish: 'Hola' } }, /greeting\.Spanish: Write a language/],
  'one prompt without a list': [{ prompts: 'Hours?' }, /prompts: This must be a list/],
  'a wildcard for images': [{ imageOrigins: ['https://*.shop.test'] }, /imageOrigins\.0: Wildcards/],
}

for (const [name, [portal, advice]] of Object.entries(mistakes)) {
  test(`${name} is a fault in the configuration`, (t) => assert.rejects(startPagehand(t, { portal }), advice))
}
