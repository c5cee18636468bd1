import { call, heldTurn } from '../support/provider.ts'
import { startSite } from './support.ts'

const richReply = `## Your order

The **Towpath 8** has [shipped](/orders/1), with code \`TP-8\`.

| Item | Price | Tracking number |
|---|--:|---|
| Towpath 8 | €849 | 3SABCD1234567890NL3SABCD1234567890NL |

- [x] Packed
- [ ] Delivered

> Keep the receipt.

\`\`\`
curl https://shop.test/api/orders/1042/tracking?carrier=post&format=json&detail=full
\`\`\``

async function textsIn(language) {
  const parts = ['chat', 'calls', 'controls'].map(async (part) =>
    language === 'en'
      ? (await import(`../../protocol/texts/${part}.ts`))[part]
      : (await import(`../../widget/locales/${language}/${part}.ts`)).default,
  )
  return Object.assign({}, ...(await Promise.all(parts)))
}

/** Walks through every screen of the chat, and yields at each. */
export async function* screens(t, { language = 'en', ...browser } = {}) {
  const { provider, openTab, context } = await startSite(t, {
    browser,
    html: () => `<script>document.documentElement.lang = '${language}'</script>`,
    agent: { tools: [{ source: 'shop', startOn: true }] },
    portal: { prompts: ['Where is my order?', 'Book a repair for next week'], websiteActions: true },
  })
  const { page } = await openTab()
  const texts = await textsIn(language)
  const frame = page.frameLocator('iframe')
  const button = (key) => frame.getByRole('button', { name: texts[key], exact: true })
  const press = (key) => button(key).first().click()
  const sees = (text) => frame.getByText(text).filter({ visible: true }).first().waitFor()
  const screen = (name) => ({ name, page, body: frame.locator('body') })
  async function say(text, ...turns) {
    provider.play(...turns)
    await frame.locator('#message').fill(text)
    await press('composer.send')
  }

  await page.getByRole('button', { name: 'Open chat' }).click()
  await sees('Where is my order?')
  yield screen('welcome')
  for (const sheet of ['chats', 'timers']) {
    await press(`${sheet}.title`)
    await sees(texts[`${sheet}.empty.hint`])
    yield screen(`no ${sheet}`)
    await press('chat.back')
  }

  const turn = heldTurn()
  await say('Where is my order?', call('look'), turn)
  await sees(texts['call.done'])
  yield screen('working')
  turn.finish(richReply)
  await button('reply.retry').waitFor()
  yield screen('reply')

  const files = [
    ['A long name for a short shopping list.txt', 'Bell'],
    ['scan.pdf', 'No PDF'],
  ]
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), press('composer.attach')])
  await chooser.setFiles(files.map(([name, text]) => ({ name, mimeType: 'text/plain', buffer: Buffer.from(text) })))
  await sees(texts['file.damaged'])
  yield screen('files')

  await press('chats.new')
  await say('Move it to three', call('change', { hour: 15 }), call('erase'), call('ask_visitor', question), 'Noted.')
  await button('card.approve').waitFor()
  yield screen('card')
  await press('card.edit')
  await press('card.explain')
  await frame.getByText(texts['card.details'], { exact: true }).click()
  yield screen('card being edited')
  await press('card.approve')
  await sees(texts['card.effect.destructive'])
  yield screen('destructive card')
  await press('card.decline')
  await sees(question.question)
  yield screen('question')
  await frame.getByRole('button', { name: 'Morning' }).click()
  await sees('Noted.')

  await say('Remind me', call('schedule_next_message', { title: 'Collect the bike', delay_seconds: 5_400 }), fail)
  await button('chat.retry').waitFor()
  await context.route('**/commands', (route) => route.abort())
  await say('Hello?')
  await sees(texts['chat.unsent'])
  yield screen('failed and offline')
  await context.unroute('**/commands')

  await press('timers.title')
  await sees('Collect the bike')
  yield screen('timers')
  await press('chat.back')
  await press('tools.title')
  await frame.getByRole('searchbox').waitFor()
  yield screen('tools')
  await frame.getByRole('tab').last().click()
  await press('privacy.erase')
  await button('privacy.erase.yes').waitFor()
  yield screen('privacy')
  await press('chat.back')
  await press('chats.title')
  await sees('Move it to three')
  yield screen('chats')
  await press('chats.delete')
  await button('chats.keep').waitFor()
  yield screen('deleting a chat')
}

const question = { question: 'When suits you best?', choices: ['Morning', 'Evening'] }
const fail = ({ response }) => response.writeHead(401).end('{}')
