import assert from 'node:assert/strict'
import { test } from 'node:test'
import { gzipSync } from 'node:zlib'
import { chat as english } from '../../protocol/texts/chat.ts'
import { languages } from '../../protocol/texts/index.ts'
import { call } from '../support/provider.ts'
import { startSite } from './support.ts'

const budget = 55_000
const html = () => '<script>document.documentElement.lang = location.pathname.slice(1)</script>'
const textsIn = async (language) =>
  language === 'en' ? english : (await import(`../../widget/locales/${language}/chat.ts`)).default

test('each language is loaded alone and within the budget with a reply and a call, and labels the launcher from then on', async (t) => {
  const { provider, context, site } = await startSite(t, { html })
  const all = await Promise.all(languages.map(textsIn))
  for (const [index, language] of languages.entries()) {
    const texts = all[index]
    const page = await context.newPage()
    const loaded = new Map()
    page.on('response', (response) => {
      const isCode = ['script', 'stylesheet'].includes(response.request().resourceType())
      if (isCode && !response.url().startsWith(site)) loaded.set(response.url(), response.body())
    })
    await page.goto(`${site}/${language}`)
    await page.getByRole('button', { name: 'Open chat' }).click()
    const frame = page.frameLocator(`iframe[title="${texts['launcher.frame']}"]`)
    provider.play(call('get_current_time'), `**Answer** ${language}`)
    await frame.getByRole('textbox', { name: texts['composer.message'] }).fill('?')
    await frame.getByRole('button', { name: texts['composer.send'], exact: true }).click()
    await frame.getByText(`Answer ${language}`).first().waitFor()
    await frame.locator('.call').nth(index).waitFor()

    const files = await Promise.all(loaded.values())
    const found = all.filter((other) => files.some((file) => file.includes(other['chat.empty.hint'])))
    assert.deepEqual(found, [texts])
    const bytes = files.reduce((sum, file) => sum + gzipSync(file, { level: 9 }).length, 0)
    t.diagnostic(`${language}: ${bytes} bytes`)
    assert.ok(bytes <= budget, `${language} takes ${bytes} bytes`)

    await frame.getByRole('button', { name: texts['chat.close'] }).click()
    page.removeAllListeners('response')
    await page.reload()
    await page.getByRole('button', { name: texts['launcher.open'] }).waitFor()
    await page.close()
  }
})
