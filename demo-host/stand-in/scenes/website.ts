import { z } from 'zod'
import { bold, plain } from '../markdown.ts'
import { call, type Scene, type Script, Setback } from '../scene.ts'
import { refusesTo } from '../wording.ts'

const address = /\bto (?<street>[^,]+\d\w*), (?<postcode>\d{4} ?[a-z]{2}),? (?<city>[\p{L}' -]+)/iu

/** These use no tool of the portal's: they work its pages as a visitor would. */
export const websiteScenes: Scene[] = [
  {
    prompt: 'Where do I change my address?',
    hears: [/\b(where|how|show)\b/i, /\baddress\b/i],
    *play() {
      yield* act('show', control(yield* act('find_on_page', { query: 'Address' }), 'Address'))
      return `Under ${bold('Address')}, at the top. I have highlighted it.`
    },
  },
  {
    prompt: 'Change my address to Oudegracht 12, 3511 AB Utrecht',
    hears: [/\b(change|update|set|moved?)\b/i, /\baddress\b/i, address],
    unless: refusesTo,
    play: changeAddress,
  },
]

function* changeAddress(words: string): Script {
  const { street, postcode, city } = address.exec(words)?.groups ?? {}
  let page = yield* act('read_page', { cursor: 'top' })
  if (!page.includes('"Save address"')) page = yield* act('click', control(page, 'Address'))
  const values = { 'Street and number': street, Postcode: postcode, 'Town or city': city?.trim() }
  const fields = Object.entries(values).map(([name, value]) => ({ ...control(page, name), value }))
  yield* act('fill_form', { fields })

  const after = yield* act('press', control(page, 'Save address'))
  if (!after.includes('Your address is saved.')) return 'The shop did not save that address. The form shows why.'
  return `Done. Your orders now go to ${bold(`${street}, ${postcode} ${values['Town or city']}`)}.`
}

const act = (action: string, input: object) => call(action, input, z.string())

function control(outline: string, name: string) {
  const ref = new RegExp(`\\[(\\d+)\\] \\w+ "${name}"`).exec(outline)?.[1]
  if (!ref) throw new Setback(`I cannot find “${plain(name)}” on this page.`)
  return { ref: Number(ref), name }
}
