import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { esbuildPlugin } from '@web/dev-server-esbuild'
import { chromeLauncher } from '@web/test-runner-chrome'
import puppeteer from 'puppeteer-core'
import { hostPages, standInServer } from './bridge/support/servers.js'
import { chromiumArgs, findChromium } from './support/browsers.ts'

const root = join(import.meta.dirname, '..')

/** One page at a time, because only the page in front has the focus and unthrottled timers. */
export const launcher = (launchOptions) => chromeLauncher({ puppeteer, launchOptions, concurrency: 1 })

const mockServiceWorker = {
  name: 'mock-service-worker',
  serve({ path }) {
    if (path === '/mockServiceWorker.js') return readFile(join(root, 'node_modules/msw/lib', path), 'utf8')
  },
}

/** As in the build, importing a style sheet applies it. */
const cssImports = {
  name: 'css-imports',
  transformImport({ source }) {
    if (source.endsWith('.css')) return `${source}?import`
  },
  serve({ path, query }) {
    if (!path.endsWith('.css') || !('import' in query)) return
    const body = `
      const link = Object.assign(document.createElement('link'), { rel: 'stylesheet', href: ${JSON.stringify(path)} })
      await new Promise((onload, onerror) => document.head.append(Object.assign(link, { onload, onerror })))`
    return { type: 'js', body }
  },
}

export default {
  rootDir: root,
  hostname: '127.0.0.1',
  files: ['test/bridge/**/*.test.ts', 'test/widget/**/*.test.{ts,tsx}'],
  nodeResolve: { browser: true, exportConditions: ['browser'] },
  browsers: [launcher({ executablePath: findChromium(), args: [...chromiumArgs, '--enable-features=WebMCP'] })],
  browserStartTimeout: 120_000,
  testsStartTimeout: 60_000,
  testsFinishTimeout: 300_000,
  testFramework: { config: { timeout: 15_000 } },
  middleware: [hostPages],
  plugins: [
    standInServer,
    mockServiceWorker,
    cssImports,
    esbuildPlugin({ ts: true, tsx: true, target: 'esnext', tsconfig: join(root, 'tsconfig.json') }),
  ],
}
