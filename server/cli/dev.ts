import { statSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { html, raw } from 'hono/html'
import { readDraft } from '../config/draft.ts'
import { OwnerError } from '../config/file.ts'
import type { Portal } from '../projects/portal.ts'
import { withConfiguration } from './configuration.ts'
import type { Options } from './options.ts'
import { scriptTag } from './script-tag.ts'
import { runUntilSignalled } from './serve.ts'

export async function dev(options: Options) {
  const watched = async () => [...(await readDraft(options.config)).files, join(dirname(options.config), '.env')]
  let files = await watched()
  const savedAt = () => files.map((file) => statSync(file, { throwIfNoEntry: false })?.mtimeMs).join()
  let taken = savedAt()
  const { server } = await runUntilSignalled(options, (app, versions) => {
    app.get('/', (context) => {
      const { portals } = versions.current
      const portal = portals.get(context.req.query('portal') ?? '') ?? [...portals.values()][0]
      return portal
        ? context.html(trialPage(portal, [...portals.keys()], new URL(context.req.url).origin))
        : context.notFound()
    })
  })
  server.versions.alsoAllow([server.url, server.url.replace('//127.0.0.1', '//localhost')])
  console.log(`Try the chat at ${server.url}`)
  for (const portal of server.versions.current.portals.values()) {
    console.log(`On ${portal.config.origins.join(' or ')} (portals.${portal.key}.origins), embed it with:`)
    console.log(`  ${scriptTag(portal, server.url)}`)
  }

  // By polling, which also follows editors that save by replacing the file.
  for (;;) {
    await sleep(300)
    if (taken === savedAt()) continue
    files = await watched().catch(() => files)
    taken = savedAt()
    try {
      await withConfiguration(options.config, (document) => server.versions.publish(document))
      console.log(`${options.config} is in use, as version ${server.versions.current.number}.`)
    } catch (error) {
      console.error(error instanceof OwnerError ? `${error.message}\nThe last good version stays in use.` : error)
    }
  }
}

const trialPage = (portal: Portal, keys: string[], origin: string) => html`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>Pagehand</title>
<style>
  :root { color-scheme: light dark; font: 16px/1.6 system-ui, sans-serif }
  main { max-width: 38rem; margin: 12vh 8vw }
  pre { padding: 1rem; border-radius: .5rem; background: #8881; white-space: pre-wrap }
</style>
<main>
  <h1>Pagehand is running</h1>
  <p>Open the chat in the corner to try the portal <b>${portal.key}</b>.
    To put it on a site, list the site's origin under <code>portals.${portal.key}.origins</code> and add:</p>
  <pre>${scriptTag(portal, origin)}</pre>
  ${keys.filter((key) => key !== portal.key).map((key) => html`<p><a href="?portal=${key}">Try ${key}</a></p>`)}
</main>
${raw(scriptTag(portal, ''))}
</html>`
