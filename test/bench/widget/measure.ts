/**
 * Measures the widget beside its peers, and fails where it misses a target.
 *
 *   npm run bench                     the targets
 *   npm run bench -- extremes paths   other groups
 *   npm run bench -- "8 kB" --alone   the rows whose name has that text, without the peers
 */
import { cpus, loadavg } from 'node:os'
import { parseArgs } from 'node:util'
import { launch } from './browser.ts'
import { bestOf, compare } from './compare.ts'
import { pagehand, peers } from './contenders.ts'
import { paths, time } from './paths.ts'
import { conditions, extremes, targets } from './rows.ts'

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { alone: { type: 'boolean' }, rounds: { type: 'string' } },
})
const filters = positionals.length > 0 ? positionals : ['targets']
const chosen = (group, rows) =>
  rows.filter(({ name }) => filters.some((filter) => filter === group || name.includes(filter)))
const compared = [...chosen('targets', targets), ...chosen('extremes', extremes)]
const timed = chosen('paths', paths)
if (compared.length + timed.length === 0) throw new Error(`No group or row is called ${filters.join(' or ')}`)

await using browser = await launch()
console.log(`Chromium ${browser.version()}, ${cpus().length} × ${cpus()[0].model}`)
for (const row of compared) {
  const rounds = Number(values.rounds ?? row.rounds)
  report(row, await compare(browser, values.alone ? [pagehand] : [pagehand, ...peers], { ...row, rounds }))
}
for (const path of timed) {
  const figures = await time(browser, path, Number(values.rounds ?? 5))
  console.log(`\n${path.name} (${load()})`)
  for (const [label, ms] of Object.entries(figures)) console.log(`  ${figure(ms).padStart(7)} ms  ${label}`)
}

function report({ name, unit, most, share }, results) {
  console.log(`\n${name}, ${unit} (${load()})`)
  for (const result of results) console.log(`  ${result.name.padEnd(10)}${describe(result)}`)

  const [ours, ...others] = results
  const best = bestOf(others)
  const limit = most ?? best * share
  const ratio = Number.isFinite(best) ? `${figure(best / ours.cost)} times less than the best peer; ` : ''
  if (Number.isFinite(limit)) check(ours.cost <= limit, `${ratio}the target is at most ${figure(limit)}`)

  const seen = conditions.filter(({ key }) => key in ours)
  const broken = seen.filter(({ key, holds }) => !holds(ours[key])).map(({ label }) => label)
  if (!ours.finished) broken.push('did not finish')
  if (seen.length > 0) check(broken.length === 0, broken.join('; ') || 'the side conditions')
}

function describe(result) {
  if (!result.finished) return 'did not finish'
  const notes = conditions
    .filter(({ key }) => key in result)
    .map(({ key, label }) => `${label}: ${figure(result[key])}`)
  return `${figure(result.cost).padStart(7)}  ${[`runs: ${result.runs}`, ...notes].join('; ')}`
}

function check(isMet, what) {
  console.log(`  ${(isMet ? 'met' : 'MISSED').padEnd(10)}${what}`)
  if (!isMet) process.exitCode = 1
}

/** A peer that draws every frame skips some on a busy machine, and looks cheaper than it is. */
function load() {
  const [lastMinute] = loadavg()
  return `load ${figure(lastMinute)}${lastMinute > 2 * cpus().length ? ': too busy to trust' : ''}`
}

function figure(number) {
  return number.toLocaleString('en', { maximumFractionDigits: number < 100 ? 1 : 0 })
}
