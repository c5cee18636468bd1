/** What is compared. A target is `most`, in the row's unit, or a `share` of the best peer's figure. */
import { history, replies } from './replies.ts'
import { closedBytes, openBytes, openHistory, pageLoad, streaming } from './trials.ts'

export const budgets = { closed: 3_500, open: 55_000 }

const size = (name, trial, bytes) => ({ name, unit: 'gzip kB', trial, rounds: 1, most: bytes / 1000 })
const stream = (name, text, rate = 1000, options = {}) => ({
  ...{ name, unit: 'CPU ms', rounds: 3, share: 1 / 5 },
  trial: streaming(text, rate, options),
})
const chat = (count) => ({
  ...{ name: `Open a chat of ${count.toLocaleString('en')} messages`, unit: 'CPU ms added', rounds: 3, share: 1 / 2 },
  ...{ trial: openHistory, history: history(count), lessBarePage: true },
})

export const targets = [
  size('Never opened', closedBytes, budgets.closed),
  size('Open with a reply', openBytes, budgets.open),
  { name: 'Page load', unit: 'CPU ms added', trial: pageLoad, rounds: 7, share: 1 / 2, lessBarePage: true },
  stream('8 kB reply at 1,000 deltas a second', replies.mixed(8_000)),
  stream('8 kB reply at 100 deltas a second', replies.mixed(8_000), 100),
  stream('80 kB reply at 1,000 deltas a second', replies.mixed(80_000)),
  chat(1_000),
]

/** Shapes that defeat a renderer which counts on short blocks, and other extremes. */
export const extremes = [
  stream('One 80 kB paragraph', replies.paragraph(80_000)),
  stream('A 20 kB paragraph after a pipe and an open marker', replies.paragraph(20_000, 'Either | or, *maybe. ')),
  stream('A 20 kB quotation', replies.quote(20_000)),
  stream('A 20 kB list item', replies.outline(20_000)),
  stream('One 2,000-line code block', replies.code(2_000)),
  stream('A 500-row table', replies.table(500)),
  stream('24 kB of Chinese', replies.chinese(24_000)),
  stream('8 kB on a CPU slowed four times', replies.mixed(8_000), 1000, { slowdown: 4 }),
  chat(10_000),
]

/** What keeps a low cost from being bought by showing less, or later. Each holds for Pagehand in every row that has it. */
export const conditions = [
  { key: 'longestTask', label: 'longest task, ms', holds: (ms) => ms <= 50 },
  { key: 'firstWordMs', label: 'first word, ms', holds: (ms) => ms <= 100 },
  { key: 'updatesPerSecond', label: 'updates a second', holds: (rate) => rate >= 15 },
  { key: 'missingWords', label: 'words missing', holds: (count) => count === 0 },
]
