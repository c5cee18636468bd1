import { folderWith, startCli } from './cli.ts'
import { freePort, listen } from './loopback.ts'
import { startProvider } from './provider.ts'
import { configFor, startShopApi } from './server.ts'

/** The chat on a page, by the names that a visitor meets. */
export function chatIn(page) {
  const frame = page.frameLocator('iframe[title="Chat"]')
  const chat = {
    frame,
    log: frame.getByRole('log'),
    message: frame.getByRole('textbox', { name: 'Message' }),
    button: (name) => frame.getByRole('button', { name, exact: typeof name === 'string' }),
    press: (name) => chat.button(name).click(),
    sees: (text) => chat.log.getByText(text).last().waitFor(),
    async open() {
      await page.getByRole('button', { name: 'Open chat' }).click()
      await chat.message.waitFor()
      return chat
    },
    /** The page hears of it a moment after the click, and one that is left sooner opens the chat again. */
    async close() {
      await chat.press('Close chat')
      await page.locator('iframe[title="Chat"]').waitFor({ state: 'hidden' })
    },
    async say(text) {
      await chat.message.fill(text)
      await chat.message.press('Enter')
    },
  }
  return chat
}

/**
 * The built server and, on another site, a portal whose every page is `html(path)` plus the script tag.
 * `setUp` runs in each page with the bridge, as a portal developer's code would.
 */
export async function serveSite(
  t,
  { html = (_path) => '', setUp = undefined, headers = {}, key = 'shop', ...settings } = {},
) {
  const [provider, api, port] = await Promise.all([startProvider(t), startShopApi(t), freePort()])
  // The test browser blocks the storage of a frame from another site, as many visitors' browsers do.
  const server = `http://${settings.sameSite ? '127.0.0.1' : 'localhost'}:${port}`
  const site = await listen(t, (request, response) => {
    if (request.url === '/site.js') {
      return response
        .writeHead(200, { 'content-type': 'text/javascript' })
        .end(`(window.pagehand ||= []).push(${setUp})`)
    }
    response.writeHead(200, {
      'content-type': 'text/html; charset=utf-8',
      ...(typeof headers === 'function' ? headers(server) : headers),
    })
    response.end(`<!doctype html><html lang="en"><meta name="viewport" content="width=device-width"><title>Shop</title>
      <body>${html(request.url)}${setUp ? '<script src="/site.js"></script>' : ''}
      <script async src="${server}/bridge.js" data-portal="${key}"></script>`)
  })
  const config = configFor(provider, {
    ...settings,
    sources: { shop: api.source, ...settings.sources },
    portal: { origins: [site], ...settings.portal },
  })
  const folder = folderWith(config)
  const start = () => startCli(t, folder, ['serve', '--port', `${port}`])
  let running = await start()

  return {
    ...{ provider, api, site, server, folder },
    async restart(signal = 'SIGTERM') {
      await running.stop(signal)
      running = await start()
    },
  }
}
