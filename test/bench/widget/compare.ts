import { coldPage, scope } from './browser.ts'
import { serveBarePage } from './contenders.ts'
import { pageLoad } from './trials.ts'

const hopelessMs = 1_000

const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1]

const hasFinished = ({ finished }) => finished !== false

export const bestOf = (results) => Math.min(...results.filter(hasFinished).map(({ cost }) => cost))

/**
 * Runs a row's trial for the contenders in turn, so that a busy machine slows them alike, and gives each one's medians.
 * The first contender is ours. A peer that did not finish, or is hopelessly behind the best, is not run again.
 */
export async function compare(browser, contenders, { trial, rounds, history, lessBarePage }) {
  await using t = scope()
  const entrants = []
  for (const contender of contenders) entrants.push({ contender, samples: [], ...(await contender.serve(t, history)) })
  const bare = { samples: [], ...(await serveBarePage(t)) }

  async function run(entrant, trial) {
    await using t = scope()
    entrant.samples.push(await trial({ ...entrant, browser, page: await coldPage(t, browser) }))
  }

  const [ours, ...others] = entrants
  let running = others
  for (let round = 0; round < rounds; round++) {
    for (const entrant of [ours, ...running]) await run(entrant, trial)
    if (lessBarePage) await run(bare, pageLoad)
    const best = bestOf(others.map(({ samples }) => samples[0]))
    running = others.filter(({ samples: [first] }) => hasFinished(first) && first.cost <= best + hopelessMs)
  }

  const baseline = lessBarePage ? mediansOf(bare.samples).cost : 0
  return entrants.map(({ contender, samples }) => {
    const medians = mediansOf(samples)
    const finished = samples.every(hasFinished)
    return { ...medians, name: contender.name, runs: samples.length, cost: medians.cost - baseline, finished }
  })
}

export const mediansOf = (samples) =>
  Object.fromEntries(Object.keys(samples[0]).map((key) => [key, median(samples.map((sample) => sample[key]))]))
