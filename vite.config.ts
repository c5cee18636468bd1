import { execFile } from 'node:child_process'
import { readdir, rm, stat, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { brotliCompressSync, gzipSync } from 'node:zlib'
import { defineConfig, type EnvironmentOptions, type Plugin, type Rolldown } from 'vite'

const root = import.meta.dirname
const hashed = 'assets/[name]-[hash].js'
/** Has Chromium compile an entry off the main thread as it arrives, and not on it at each function's first call. */
const compileEarly = ({ isEntry, name }: Rolldown.RenderedChunk) =>
  isEntry || name === 'widget' ? '//# allFunctionsCalledOnLoad' : ''

export default defineConfig({
  root,
  publicDir: false,
  plugins: [widgetPage(), markedLexer(), precompress()],
  build: { emptyOutDir: false, reportCompressedSize: false },
  environments: {
    // The widget: Vite builds HTML in the environment of this name.
    client: {
      build: {
        outDir: 'dist/public',
        modulePreload: { polyfill: false },
        assetsInlineLimit: 0,
        rolldownOptions: {
          input: { widget: 'widget/index.html' },
          output: {
            postBanner: compileEarly,
            // One file for the first screen, whatever it shares with the later ones.
            codeSplitting: { groups: [{ name: 'widget', tags: ['$initial'] }] },
          },
        },
      },
    },
    loader: bridge('bridge/script.ts', 'dist/public', {
      format: 'iife',
      entryFileNames: 'bridge.js',
      postBanner: compileEarly,
    }),
    // Loaders are cached and bundled, so the address that they import never changes.
    frame: bridge('bridge/frame/index.ts', 'dist/public', {
      entryFileNames: 'bridge/frame.js',
      chunkFileNames: hashed,
      postBanner: compileEarly,
    }),
    // Left readable, with the comments that tell a site's bundler not to follow the import of the frame.
    module: bridge('bridge/index.ts', 'dist/bridge', { entryFileNames: 'index.js', minify: false }),
    server: {
      consumer: 'server',
      build: {
        outDir: 'dist/server',
        target: 'node22',
        rolldownOptions: {
          input: ['server/bin.ts', 'server/tools/checker-thread.ts', 'server/files/reader-thread.ts'],
          output: { chunkFileNames: '[name].js' },
        },
      },
    },
  },
  builder: {
    async buildApp(builder) {
      const started = Date.now()
      const builds = Object.values(builder.environments).map((environment) => builder.build(environment))
      const results = await Promise.allSettled([...builds, emitTypes()])
      for (const result of results) if (result.status === 'rejected') throw result.reason
      await emitSchema()
      await removeOlderThan(started)
    },
  },
})

/** Library mode, so that nothing of Vite's runs in the host page. */
function bridge(entry: string, outDir: string, output: Rolldown.OutputOptions): EnvironmentOptions {
  return {
    consumer: 'client',
    build: {
      outDir,
      lib: { entry, name: 'pagehand', formats: [output.format === 'iife' ? 'iife' : 'es'] },
      rolldownOptions: {
        // What an entry shares with its lazy chunk stays in the entry, and costs no request of its own.
        preserveEntrySignatures: 'allow-extension',
        output: { minify: true, comments: output.minify === false, ...output },
      },
    },
  }
}

function widgetPage(): Plugin {
  return {
    name: 'widget-page',
    enforce: 'post',
    generateBundle(_, bundle) {
      const page = bundle['widget/index.html']
      if (page?.type !== 'asset') return
      this.emitFile({ type: 'asset', fileName: 'widget.html', source: page.source })
      delete bundle['widget/index.html']
    },
  }
}

/** marked sets up its HTML renderer as it loads, so no bundler drops it. The widget needs only what comes before. */
function markedLexer(): Plugin {
  return {
    name: 'marked-lexer',
    transform: {
      filter: { id: /\/marked\.esm\.js$/ },
      handler(code) {
        const localName = (exported: string) => new RegExp(`(\\w+) as ${exported}\\b`).exec(code)?.[1]
        const rendererAt = code.indexOf(`var ${localName('Renderer')}=class`)
        if (rendererAt < 0) this.error("marked's renderer is not where it was")
        const exports = ['Lexer', 'Tokenizer'].map((name) => `${localName(name)} as ${name}`)
        return `${code.slice(0, rendererAt)}export { ${exports} }`
      },
    },
  }
}

function precompress(): Plugin {
  return {
    name: 'precompress',
    applyToEnvironment: ({ config }) => config.build.outDir.endsWith('public'),
    generateBundle: {
      order: 'post',
      handler(_, bundle) {
        for (const file of Object.values(bundle)) {
          if (!/\.(js|css)$/.test(file.fileName)) continue
          const content = file.type === 'chunk' ? file.code : file.source
          this.emitFile({ type: 'asset', fileName: `${file.fileName}.br`, source: brotliCompressSync(content) })
          this.emitFile({ type: 'asset', fileName: `${file.fileName}.gz`, source: gzipSync(content, { level: 9 }) })
        }
      },
    },
  }
}

async function emitTypes() {
  const tsc = join(root, 'node_modules/typescript/bin/tsc')
  await promisify(execFile)(process.execPath, [tsc, '--project', join(root, 'bridge'), '--noCheck'])
}

async function emitSchema() {
  const { stdout } = await promisify(execFile)(process.execPath, [join(root, 'dist/server/bin.js'), 'schema'])
  await writeFile(join(root, 'dist/pagehand.schema.json'), stdout)
}

/** Clears out earlier builds last rather than first, so that a running server never finds dist empty. */
async function removeOlderThan(time: number) {
  for (const entry of await readdir(join(root, 'dist'), { recursive: true, withFileTypes: true })) {
    const path = join(entry.parentPath, entry.name)
    // Some file systems round times down, to two seconds at worst.
    if (entry.isFile() && (await stat(path)).mtimeMs < time - 2000) await rm(path, { force: true })
  }
}
