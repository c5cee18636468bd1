/** What the model says. Every text is made from its index, so that each run streams the same bytes. */
import { setTimeout as sleep } from 'node:timers/promises'

const deltaLength = 4
const vocabulary = (
  'the order leaves our workshop once every part has been checked and your courier confirms a delivery window ' +
  'which usually takes two working days unless that frame size needs building from scratch'
).split(' ')

const words = (seed, count) =>
  Array.from({ length: count }, (_, at) => vocabulary[(seed * 7 + at * 11 + at * at) % vocabulary.length]).join(' ')
const sentence = (n) => `Step ${n} ${words(n, 7)} **${words(n + 1, 2)}** ${words(n + 2, 6)} \`item_${n}\` too. `
const link = (n) => `[${words(n, 2)}](https://example.com/help/${n})`
const codeLine = (n) => `const total${n} = prices[${n}] * 2\n`
const tableHead = '| Part | Note | Price |\n|---|---|--:|\n'
const tableRow = (n) => `| Part ${n} | ${words(n, 3)} | **${n * 3}** |\n`
const times = (count, piece, from = 0) => Array.from({ length: count }, (_, at) => piece(from + at)).join('')

const prose = (n) => `${times(2, sentence, n)}See ${link(n)} for *${words(n, 2)}*.\n`
const list = (n) => times(3, (item) => `- ${words(item, 6)} ${link(item)}\n`, n)
const section = (n) =>
  [
    `## Section ${n} ${words(n, 2)}\n`,
    prose(n),
    list(n),
    `\`\`\`js\n${times(4, codeLine, n)}\`\`\`\n`,
    `${tableHead}${times(3, tableRow, n)}\n`,
  ].join('\n')

function fill(bytes, piece) {
  let text = ''
  for (let n = 0; Buffer.byteLength(text) < bytes; n++) text += piece(n)
  return text
}

export const [firstWord, lastWord] = ['Sure', 'Goodbye']
const reply = (body) => `${firstWord}, here it is.\n\n${body.trimEnd()}\n\n${lastWord}.`

export const replies = {
  mixed: (bytes) => reply(fill(bytes, section)),
  paragraph: (bytes, lead = '') => reply(lead + fill(bytes, sentence)),
  quote: (bytes) => reply(fill(bytes, (n) => `> ${sentence(n)}\n${n % 3 === 2 ? '>\n' : ''}`)),
  outline: (bytes) => reply(`1. Plan\n${fill(bytes, (n) => `   - ${sentence(n)}\n`)}`),
  code: (lines) => reply(`\`\`\`js\n${times(lines, codeLine)}\`\`\``),
  table: (rows) => reply(tableHead + times(rows, tableRow)),
  chinese: (bytes) =>
    reply(
      fill(
        bytes,
        (n) => `您的第${n}号订单已经**发货**，预计两个工作日内送达，请留意快递员的电话。${n % 8 === 7 ? '\n\n' : ''}`,
      ),
    ),
}

/** A chat of that many messages, as pairs. */
export const history = (count) =>
  Array.from({ length: count / 2 }, (_, n) => ({
    asked: `Question ${n} ${words(n, 8)}?`,
    answered: `${prose(n)}\n${list(n)}${n === count / 2 - 1 ? `\n${lastWord}.` : ''}`,
  }))

/** How many of a reply's words are not in `shown`, in their order. */
export function missingWords(text, shown) {
  const expected = text.replace(/\]\(\S+\)|```js|^1\./gm, ' ').match(/[\p{L}\d]+/gu)
  let from = 0
  return expected.filter((word) => {
    const at = shown.indexOf(word, from)
    if (at >= 0) from = at + word.length
    return at < 0
  }).length
}

/** Sends `text` in deltas, by the clock: a late timer sends all that is due. Gives the time of the first. */
export async function pace(text, deltasPerSecond, send) {
  const began = Date.now()
  for (let sent = 0; sent * deltaLength < text.length; sent++) {
    const wait = began + (sent * 1000) / deltasPerSecond - Date.now()
    if (wait > 0) await sleep(wait)
    send(text.slice(sent * deltaLength, (sent + 1) * deltaLength))
  }
  return began
}
