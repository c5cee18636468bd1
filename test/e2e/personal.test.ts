import assert from 'node:assert/strict'
import { test } from 'node:test'
import { call } from '../support/provider.ts'
import { until } from '../support/wait.ts'
import { startSite } from './support.ts'

async function openChat(t, settings = {}) {
  const scene = await startSite(t, settings)
  const tab = await scene.openTab()
  await tab.chat.open()
  return { ...scene, ...tab }
}

/** Pastes or drops a text file on the message box. */
const hand = (chat, type, name) =>
  chat.message.evaluate(
    (box, [type, name]) => {
      const data = new DataTransfer()
      data.items.add(new File([`Text of ${name}`], name))
      const options = { bubbles: true, cancelable: true, clipboardData: data, dataTransfer: data }
      box.dispatchEvent(type === 'paste' ? new ClipboardEvent(type, options) : new DragEvent(type, options))
    },
    [type, name],
  )

test('files come by button, paste and drop, last through a reload, and go with the next message', async (t) => {
  const { page, chat, provider } = await openChat(t, { model: { images: true } })
  const photo = { name: 'photo.png', mimeType: 'image/png', buffer: await page.screenshot() }
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), chat.press('Attach a file')])
  await chooser.setFiles([
    photo,
    { name: 'setup.exe', mimeType: 'application/octet-stream', buffer: Buffer.from('MZ') },
  ])
  await chat.frame.getByText('Use a PDF').waitFor()
  await hand(chat, 'paste', 'pasted.txt')
  await hand(chat, 'drop', 'dropped.txt')
  await until(
    async () =>
      (await chat.frame.getByRole('listitem').count()) === 4 && !(await chat.frame.getByRole('progressbar').count()),
  )

  await page.reload()
  await chat.press('Remove pasted.txt')
  await chat.say('Have a look')
  await chat.sees('Done.')
  await chat.sees('photo.jpg, dropped.txt')
  assert.match(provider.last().text, /data:image\/jpeg;base64.*Text of dropped/)
  assert.doesNotMatch(provider.last().text, /pasted/)
})

test('in the Privacy tab, the visitor masks their data, deletes a memory, and then deletes everything', async (t) => {
  const { page, chat, provider, context } = await openChat(t, { agent: { memory: true }, sameSite: true })
  const openPrivacy = () => chat.press('Tools').then(() => chat.frame.getByRole('tab', { name: 'Privacy' }).click())
  await openPrivacy()
  await chat.frame.getByRole('checkbox', { name: 'Hide personal data' }).check()
  await page.keyboard.press('Escape')
  provider.play([call('remember', { fact: 'Rides a tandem' }), call('remember', { fact: 'Likes green' })])
  await chat.say('I am ann@example.com')
  await chat.sees('Done.')
  assert.doesNotMatch(provider.last().text, /ann@/)

  await openPrivacy()
  await chat.press('Forget: Rides a tandem')
  await chat.button('Forget: Rides a tandem').waitFor({ state: 'detached' })
  // What the browser has kept of a chat that is past its retention, and so no longer listed.
  await chat.button('Delete my data').evaluate(async () => {
    const done = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)))
    const store = (await done(indexedDB.open('keyval-store'))).transaction('keyval', 'readwrite').objectStore('keyval')
    const kept = await done(store.get('shop:transcripts'))
    kept.value.unshift(['expired-chat', kept.value[0][1]])
    await done(store.put(kept, 'shop:transcripts'))
  })
  await chat.press('Delete my data')
  await chat.press('Delete all')
  await chat.button('Forget: Likes green').waitFor({ state: 'detached' })
  await chat.press('Back to chat')
  await chat.frame.getByText('How can I help?').waitFor()
  await until(async () => !JSON.stringify(await context.storageState({ indexedDB: true })).includes('ann@'))
})
