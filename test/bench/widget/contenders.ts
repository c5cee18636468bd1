/**
 * Each contender can `serve` a page that holds it, closed, with the chat so far. `play` is given the model's next turn.
 * `open` and `log` run in the browser, and go without Playwright's locators, whose own script would be measured.
 */
import { readFile } from 'node:fs/promises'
import { extname, join } from 'node:path'
import { identity, signedIn, tokenFor } from '../../support/identity.ts'
import { listen } from '../../support/loopback.ts'
import { serveSite } from '../../support/site.ts'
import { visit } from '../../support/visitor.ts'
import { scope } from './browser.ts'

/** The site's own content. Without any, the first widget to draw a letter would pay for loading the fonts. */
const shop = '<h1>Your orders</h1><p>One is on its way. <a href="/">Track it</a>.</p>'

export const pagehand = {
  name: 'Pagehand',
  async serve(t, history = []) {
    const settings = history.length > 0 && {
      portal: { identity },
      setUp: `(pagehand) => pagehand.identify('${await tokenFor('regular')}')`,
    }
    const { site, server, provider } = await serveSite(t, { html: () => shop, ...settings })
    if (history.length > 0) await converse(server, provider, history)
    return { url: site, play: provider.play }
  },
  open: () => document.querySelector('pagehand-chat')?.shadowRoot.querySelector('button').click(),
  frame: (page) => page.frames()[1],
  log: () => document.querySelector('[role=log]'),
  field: 'textarea',
}

/** Pagehand's history is on its server, and gets there as a visitor's would. */
async function converse(server, provider, history) {
  await using t = scope()
  const tab = await visit(t, server, await signedIn('regular'))
  for (const { asked, answered } of history) {
    provider.play(answered)
    await tab.say(asked)
    provider.requests.length = 0
  }
}

const persona = {
  name: 'persona',
  serve: (t, history = []) =>
    servePeer(t, {
      folder: '@runtypelabs/persona/dist',
      html() {
        const initialMessages = messagesOf(history, 'assistant').map(({ role, text }, at) => ({
          ...{ id: `m${at}`, role, content: text },
          createdAt: new Date(at * 1000).toISOString(),
        }))
        return `<script>siteAgentConfig = ${JSON.stringify({ config: { apiUrl: '/chat', initialMessages } })}</script>
          <script async src="/install.global.js"></script>`
      },
      async answer(write, turn) {
        const event = (type, more) =>
          write(`event: ${type}\ndata: ${JSON.stringify({ type, executionId: 'e', id: 't', ...more })}\n\n`)
        for (const type of ['execution_start', 'turn_start', 'text_start']) event(type)
        await turn({ send: (delta) => event('text_delta', { delta }) })
        for (const type of ['text_complete', 'turn_complete', 'execution_complete']) event(type, { success: true })
      },
    }),
  open: () => document.querySelector('button')?.click(),
  frame: (page) => page.mainFrame(),
  log: () => document.querySelector('#persona-scroll-container'),
  field: 'textarea',
}

/** It has no launcher, so the page hides it until it is opened. */
const deepChat = {
  name: 'deep-chat',
  serve: (t, history = []) =>
    servePeer(t, {
      folder: 'deep-chat/dist',
      html: () => `<div hidden><deep-chat style="font-family: system-ui; width: 400px; height: 680px"></deep-chat></div>
        <script type="module">
          import '/deepChat.bundle.js'
          Object.assign(document.querySelector('deep-chat'), {
            connect: { url: '/chat', stream: true },
            history: ${JSON.stringify(messagesOf(history, 'ai'))},
          })
        </script>`,
      answer: (write, turn) => turn({ send: (text) => write(`data: ${JSON.stringify({ text })}\n\n`) }),
    }),
  open: () => document.querySelector('[hidden]')?.removeAttribute('hidden'),
  frame: (page) => page.mainFrame(),
  log: () => document.querySelector('deep-chat').shadowRoot?.querySelector('#messages'),
  field: '#text-input',
}

export const peers = [persona, deepChat]

/** The page with no widget, whose cost is taken off the others'. */
export const serveBarePage = (t) => servePeer(t, { html: () => '' })

const messagesOf = (history, assistant) =>
  history.flatMap(({ asked, answered }) => [
    { role: 'user', text: asked },
    { role: assistant, text: answered },
  ])

const types = { '.js': 'text/javascript', '.css': 'text/css' }

/** A peer has no server, so the model answers it directly, in its own format. */
async function servePeer(t, { folder, html, answer }) {
  const turns = []
  const url = await listen(t, async ({ url: path }, response) => {
    const respond = (type) => response.writeHead(200, { 'content-type': `${type}; charset=utf-8` })
    if (path === '/chat') {
      respond('text/event-stream')
      await answer((event) => response.write(event), turns.shift())
      response.end()
    } else if (extname(path) in types) {
      const code = await readFile(join(import.meta.dirname, 'node_modules', folder, path))
      respond(types[extname(path)]).end(code)
    } else {
      respond('text/html').end(`<!doctype html><html lang="en"><title>Shop</title><body>${shop}${html()}`)
    }
  })
  return { url, play: (turn) => turns.push(turn) }
}
