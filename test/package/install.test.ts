import assert from 'node:assert/strict'
import { execFile } from 'node:child_process'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { pathToFileURL } from 'node:url'
import { promisify } from 'node:util'
import { chatIn, openBrowser } from '../e2e/support.ts'
import { root, runCli, startCli } from '../support/cli.ts'
import { startProvider } from '../support/provider.ts'
import { scratchFolder } from '../support/server.ts'

const npm = (cwd, ...args) => promisify(execFile)(process.execPath, [process.env.npm_execpath, ...args], { cwd })

const origins = {
  async 'a packed file'(folder) {
    const { stdout } = await npm(root, 'pack', '--ignore-scripts', '--silent', '--pack-destination', folder)
    return join(folder, stdout.trim().split('\n').at(-1))
  },
  'a git URL': () => `git+${pathToFileURL(root)}`,
}

for (const [name, origin] of Object.entries(origins)) {
  test(`installed from ${name}, init and dev give a working chat`, async (t) => {
    const folder = scratchFolder()
    writeFileSync(join(folder, 'package.json'), '{}')
    await npm(folder, 'install', '--prefer-offline', await origin(folder))

    const provider = await startProvider(t)
    const options = {
      cli: join(folder, 'node_modules/.bin/pagehand'),
      env: { MODEL_BASE_URL: provider.url, MODEL_NAME: 'mock' },
    }
    assert.equal((await runCli(folder, ['init'], options)).code, 0)
    const { url } = await startCli(t, folder, ['dev', '--port', '0'], options)

    const page = await (await openBrowser(t)).newPage()
    await page.goto(url)
    const chat = await chatIn(page).open()
    await chat.say('Hello')
    await chat.sees('Done.')
  })
}
