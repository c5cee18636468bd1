/** The built `pagehand/bridge` as another project sees it. Runs under `node --test`, after `npm run build`. */
import assert from 'node:assert/strict'
import { spawnSync } from 'node:child_process'
import { cp, mkdtemp, rm, symlink, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { test } from 'node:test'

const root = join(import.meta.dirname, '../..')

async function projectWith(context, source) {
  const folder = await mkdtemp(join(tmpdir(), 'pagehand-bridge-'))
  context.after(() => rm(folder, { recursive: true }))
  for (const path of ['package.json', 'dist/bridge', 'dist/types']) {
    await cp(join(root, path), join(folder, 'node_modules/pagehand', path), { recursive: true })
  }
  await writeFile(join(folder, 'site.mts'), source)

  function node(...args) {
    const { status, stdout, stderr } = spawnSync(process.execPath, args, { cwd: folder, encoding: 'utf8' })
    assert.equal(status, 0, stdout + stderr)
  }
  const tsc = join(root, 'node_modules/typescript/bin/tsc')
  return {
    add: (name) => symlink(join(root, 'node_modules', name), join(folder, 'node_modules', name), 'junction'),
    run: () => node('site.mts'),
    typecheck: () => node(tsc, '--strict', '--noEmit', '--module', 'nodenext', 'site.mts'),
  }
}

test('does nothing without a DOM, and its types need no other package', async (context) => {
  const project = await projectWith(
    context,
    `import { createPagehand } from 'pagehand/bridge'

    const pagehand = createPagehand({ server: 'https://chat.example.com', portal: 'shop' })
    pagehand.registerTool({ name: 'a', description: 'A', inputSchema: { type: 'object' }, execute: ({ id }) => id })()
    pagehand.open()
    await pagehand.reset()

    export function inBrowser() {
      ;(window.pagehand ||= []).push((pagehand) => pagehand.on('unread', (count) => count.toFixed()))
      // @ts-expect-error There is no such class.
      pagehand.registerTool({ name: 'a', description: 'A', class: 'safe', execute() {} })
    }`,
  )
  project.run()
  project.typecheck()
})

test('a zod schema types the input of execute and describe', async (context) => {
  const project = await projectWith(
    context,
    `import type { Pagehand } from 'pagehand/bridge'
    import { z } from 'zod'

    declare const pagehand: Pagehand
    pagehand.registerTool({
      name: 'a',
      description: 'A',
      inputSchema: z.object({ count: z.int().default(1) }),
      describe: ({ count }) => count.toFixed(),
      // @ts-expect-error The schema has no such field.
      execute: ({ colour }) => colour,
    })`,
  )
  await project.add('zod')
  project.typecheck()
})
