/** Finds every sample in the README and the docs, and checks it against the product. Needs `npm run build`. */
import assert from 'node:assert/strict'
import { spawnSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { basename, join } from 'node:path'
import { test } from 'node:test'
import { parseSync } from 'vite'
import { parse as parseYaml } from 'yaml'
import { ConfigFaults } from '../../server/config/faults.ts'
import { resolveConfig } from '../../server/config/resolve.ts'
import { sourceKinds } from '../../server/sources/index.ts'
import { runCli } from '../support/cli.ts'
import { pages, root, tokensOf } from './pages.ts'

const scripts = ['js', 'jsx', 'ts', 'tsx']

const samples = pages
  .flatMap((page) => tokensOf(page, 'code', 'codespan'))
  .map(({ type, page, raw, text, lang = '' }) => {
    const line = readFileSync(join(root, page), 'utf8').split(raw)[0].split('\n').length
    return { page, line, text, lang: type === 'codespan' ? 'inline' : lang }
  })

const samplesIn = (...langs) => samples.filter(({ lang }) => langs.includes(lang))

/** `faultsOf` returns a sample's faults, or throws one. */
async function check(chosen, faultsOf) {
  assert.ok(chosen.length > 0, 'No sample was found.')
  const faults = chosen.map(async (sample) => {
    const found = await (async () => faultsOf(sample))().catch((error) => [error.message])
    return found.map((fault) => `${sample.page}:${sample.line} ${fault}`)
  })
  assert.deepEqual((await Promise.all(faults)).flat(), [])
}

test('no sample escapes its check by another name for its language', () => {
  const known = [...scripts, 'yaml', 'json', 'sh', 'html', 'nginx', 'inline', '']
  return check(samples, ({ lang }) => (known.includes(lang) ? [] : [`No check knows the language ${lang}.`]))
})

test('JSON samples parse', () =>
  check(samplesIn('json'), ({ text }) => {
    JSON.parse(text)
    return []
  }))

test('YAML samples pass the configuration schema', () =>
  check(samplesIn('yaml'), ({ text }) => {
    const tries = placesFor(parseYaml(text) ?? {}).map((config, index) => {
      const faults = configFaults(completed(config))
      return { faults, depth: Math.min(...faults.map(({ path }) => path.length)) - (index === 0 ? 0 : 2) }
    })
    // A sample belongs where it has no fault, or else where its faults lie deepest.
    const { faults } = tries.reduce((best, next) => (next.depth > best.depth ? next : best))
    return faults.map(({ path, message }) => `${path.join('.')}: ${message}`)
  }))

test('JavaScript and TypeScript samples parse', () =>
  check(samplesIn(...scripts), ({ text, lang }) => {
    // A sample may be one entry of a list.
    const { errors } = parseSync(`sample.${lang}`, text.startsWith('{') ? `[${text}]` : text, { sourceType: 'module' })
    return errors.map(({ message }) => message)
  }))

test("samples that use the bridge fit the package's types", (t) => {
  const folder = mkdtempSync(join(tmpdir(), 'pagehand-docs-'))
  t.after(() => rmSync(folder, { recursive: true }))
  const chosen = samplesIn(...scripts).filter(({ text }) => /pagehand/i.test(text))
  assert.ok(chosen.length > 0)
  assert.deepEqual(typeFaults(folder, chosen), [])
})

test('every pagehand command and option exists', () =>
  check(
    samplesIn('sh', 'inline').flatMap((sample) =>
      [...sample.text.replaceAll('\\\n', ' ').matchAll(/(?<!\S)pagehand +([a-z-][^\n#|&;>]*)/g)].map(([, rest]) => ({
        ...sample,
        words: rest.trim().split(/ +/),
      })),
    ),
    ({ words }) => commandFaults(words),
  ))

test('every npm script exists', () => {
  const manifest = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'))
  return check(samplesIn('sh', 'inline'), ({ text }) =>
    [...text.matchAll(/npm run ([\w:-]+)/g)].flatMap(([command, name]) => (name in manifest.scripts ? [] : command)),
  )
})

const url = 'https://example.com'
const leastAgent = { model: { provider: 'openai', name: 'model', apiKey: 'key' } }
const leastSources = {
  openapi: { type: 'openapi', access: 'identified', document: './api.json' },
  postman: { type: 'postman', access: 'identified', document: './api.json' },
  mcp: { type: 'mcp', access: 'identified', url },
}

/** A sample is the top of a file, or the inside of an agent, a portal or a source. */
const placesFor = (sample) => [
  sample,
  { agents: { sample } },
  { portals: { sample } },
  ...Object.values(leastSources).map((least) => ({ sources: { sample: { ...least, ...sample } } })),
]

/** Adds only what a sample leaves out and a file must have. */
function completed(config) {
  const each = (entries, complete) =>
    Object.fromEntries(Object.entries(entries ?? {}).map(([key, entry]) => [key, complete(entry)]))
  const named = [
    ...Object.values(config.portals ?? {}).flatMap((portal) => portal?.agent ?? []),
    ...Object.values(config.agents ?? {}).flatMap((agent) => Object.keys(agent?.handoff ?? {})),
  ]
  const agents = { ...Object.fromEntries(['any', ...named].map((key) => [key, {}])), ...config.agents }
  return {
    ...config,
    agents: each(agents, (agent) => ({ ...leastAgent, ...agent })),
    portals: each({ any: {}, ...config.portals }, (portal) => ({ agent: 'any', origins: [url], ...portal })),
    sources: each(config.sources, (source) => (source?.type ? source : { ...leastSources.mcp, ...source })),
    projects: each(config.projects, (file) => ({ file })),
  }
}

/** Has every variable: an address, or a text that will do for any key or secret. */
const environment = new Proxy({}, { get: (_, name) => (/(URL|WEBHOOK)$/.test(name) ? url : `whsec_${'A'.repeat(44)}`) })

function configFaults(config) {
  const schemas = Object.values(sourceKinds).map(({ schema }) => schema)
  try {
    resolveConfig(config, environment, schemas)
    return []
  } catch (error) {
    if (!(error instanceof ConfigFaults)) throw error
    return error.faults
  }
}

/** Compiles the samples as a site that has installed the package. One that opens with `// name.ts` can be imported. */
function typeFaults(folder, chosen) {
  mkdirSync(join(folder, 'node_modules'))
  // Preact's types stand in for React's.
  const packages = { pagehand: '.', zod: 'node_modules/zod', preact: 'node_modules/preact' }
  for (const [name, path] of Object.entries(packages)) {
    symlinkSync(join(root, path), join(folder, 'node_modules', name), 'junction')
  }
  writeFileSync(
    join(folder, 'site.d.ts'),
    `declare const pagehand: import('pagehand/bridge').Pagehand
    declare module 'react' { export * from 'preact/hooks' }`,
  )
  for (const { page, line, lang, text } of chosen) {
    const name = /^\/\/ ([\w-]+\.[jt]sx?)\n/.exec(text)?.[1] ?? `line-${line}.${lang}`
    mkdirSync(join(folder, basename(page)), { recursive: true })
    writeFileSync(join(folder, basename(page), name), text)
  }
  const compilerOptions = {
    ...{ strict: true, noEmit: true, checkJs: true, allowImportingTsExtensions: true, types: [] },
    ...{ module: 'preserve', moduleDetection: 'force', jsx: 'react-jsx', jsxImportSource: 'preact' },
  }
  writeFileSync(join(folder, 'tsconfig.json'), JSON.stringify({ compilerOptions }))

  const tsc = join(root, 'node_modules/typescript/bin/tsc')
  const { stdout, stderr } = spawnSync(process.execPath, [tsc, '--pretty', 'false'], { cwd: folder, encoding: 'utf8' })
  // "Cannot find name": a sample may call the site's own code.
  return `${stdout}${stderr}`.split('\n').filter((line) => line && !line.includes('error TS2304:'))
}

const helps = new Map()

async function helpFor(command) {
  const key = command.join(' ')
  if (!helps.has(key)) helps.set(key, runCli(root, [...command, '--help']))
  return (await helps.get(key)).stdout
}

/** Follows the words down the CLI's own help. */
async function commandFaults(words, command = []) {
  const next = words[command.length]
  if (!next) return []
  const [options, commands] = (await helpFor(command)).split('\nCommands:\n')
  if (commands && !next.startsWith('-')) {
    const exists = commands.match(/(?<=^ {2})[\w-]+/gm).includes(next)
    return exists ? commandFaults(words, [...command, next]) : [`pagehand ${[...command, next].join(' ')} is unknown.`]
  }
  const known = options.match(/(?<=^ {2}(-\w, )?)--?[\w-]+/gm)
  return words
    .filter((word) => /^--?[a-z]/i.test(word) && !known.includes(word.split('=')[0]))
    .map((option) => `pagehand ${command.join(' ')} has no ${option}.`)
}
