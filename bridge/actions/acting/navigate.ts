import type { ActionInputs } from '../../../protocol/actions.ts'
import { type Marker, namelessParameter, parameter, publicAddress } from '../../page/address.ts'
import type { Action } from '../action.ts'
import { watchChanges } from '../reading/changes.ts'
import { doubtAboutAddress, doubtAboutLeaving, doubtAboutLinksTo } from './harmless.ts'
import { settleAfter } from './waiting.ts'

/** Time for a result to reach the server, from a page that no other will report for. */
const farewellMs = 1_000

export const navigate: Action<ActionInputs['navigate']> = (input, { origins, reader, mark, note }) => {
  if (!URL.canParse(input.url, location.href)) throw new Error('That is not an address.')
  const url = unmarked(new URL(input.url, location.href), mark)
  if (!/^https?:$/.test(url.protocol) || !origins.includes(url.origin)) {
    throw new Error(`It goes only to ${origins.join(', ')}. Give the visitor any other address as a link.`)
  }
  const doubt = doubtAboutAddress(url, origins) ?? doubtAboutLinksTo(url) ?? doubtAboutLeaving(url)
  if (doubt) throw new Error(`It was not opened, because ${doubt}. Use press on a link to it, which asks the visitor.`)

  return {
    // A relative address would take on this page's secrets.
    words: new URL(input.url, publicAddress(mark)).href,
    async run(signal) {
      if (url.origin !== location.origin) {
        setTimeout(() => location.assign(url), farewellMs)
        return 'The browser is about to open that address. It is on another origin, where you cannot follow.'
      }
      const changes = watchChanges(reader)
      note('Opened the address.')
      const { leaving } = await settleAfter(() => location.assign(url), { patient: true, signal })
      if (leaving) throw new Error('No page has arrived. It may be slow or a download, or the visitor chose to stay.')
      return changes() || 'Nothing changed: the browser is still on the same page.'
    },
  }
}

/**
 * Puts back the parameters that the model saw only as marks, in the addresses that this tab has been at.
 * Each returns only to its own name and path: elsewhere, as in `/search?q=`, the page might print it.
 */
function unmarked(url: URL, mark: Marker) {
  const pathOf = (href: string) => href.split(/[?#]/)[0]
  const visited = [location.href, ...(window.navigation?.entries() ?? []).map((entry) => entry.url ?? '')].filter(
    (href) => pathOf(href) === pathOf(url.href),
  )
  const secrets = new Map<string, string>()
  for (const href of visited) {
    for (const [, , name, value = ''] of href.matchAll(parameter))
      secrets.set(`${name}=${mark(value)}`, `${name}=${value}`)
    for (const [value] of href.matchAll(namelessParameter)) secrets.set(mark(value), value)
  }
  const restored = (written: string) => secrets.get(written) ?? written
  return new URL(
    url.href.replace(parameter, (pair, joint) => joint + restored(pair.slice(1))).replace(namelessParameter, restored),
  )
}
