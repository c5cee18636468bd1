import { signal } from '@preact/signals'
import type { Action, Receipt } from '../../protocol/commands.ts'
import type { Host } from '../../protocol/link.ts'
import type { Answer, Api } from '../connection/api.ts'
import { randomId } from '../connection/ids.ts'
import { pageAddress } from '../markdown/addresses.ts'
import type { Bridge } from './handshake.ts'

export type Commands = ReturnType<typeof createCommands>

/** These let the model go on, so it must first see the page as it is now. */
const needPage: Action['type'][] = ['send', 'resume', 'retry', 'approve', 'answer', 'decline', 'result']
/** No visitor could try these again, so they wait a rate limit out. */
const fromTab: Action['type'][] = ['page', 'describe', 'claim', 'result']
/** A new route registers its tools in a burst. */
const debounceMs = 50

/** Asking Intl loads its locale data, which takes as long as drawing the chat. */
const timeZone = () => globalThis.Temporal?.Now.timeZoneId() ?? Intl.DateTimeFormat().resolvedOptions().timeZone

/** Sends commands one at a time and in order, and keeps the server's picture of the page fresh. */
export function createCommands(api: Api, chatId: Promise<string>, bridge: Bridge, host: Host, left: AbortSignal) {
  const { tab, language } = host
  const warned = new Set<string>()
  const pageReports = signal(0)
  let last: Promise<unknown> = chatId
  let reported: string | undefined
  let debounce: ReturnType<typeof setTimeout> | undefined

  function enqueue<T>(task: () => Promise<T>) {
    const result = last.then(task)
    last = result.catch(reportError)
    return result
  }

  async function post(action: Action, id = randomId(), chat?: string) {
    const isFromTab = fromTab.includes(action.type)
    const answer = await api.request<Receipt>(
      `/chats/${chat ?? (await chatId)}/commands`,
      { ...action, id, tab },
      ({ code }) => isFromTab && code === 'too-many',
    )
    const { value, refused } = answer
    value?.warnings?.forEach(warn)
    if (isFromTab && refused && refused.code !== 'too-late') {
      warn(`The server refused this page's "${action.type}" command: ${refused.message}`)
    }
    return answer
  }

  function warn(message: string) {
    if (!warned.has(message)) void bridge.warn(message)
    warned.add(message)
  }

  async function reportPage() {
    const page = await bridge.page()
    pageAddress.value = page.url
    const report = JSON.stringify(page)
    if (report === reported) return
    reported = report
    await post({ type: 'page', page, timeZone: timeZone(), language })
    pageReports.value++
  }

  function pageChanged() {
    clearTimeout(debounce)
    debounce = setTimeout(() => enqueue(reportPage), debounceMs)
  }

  // While this page was in the back/forward cache, other pages reported under the same tab.
  function onPageShow({ persisted }: PageTransitionEvent) {
    if (!persisted) return
    reported = undefined
    pageChanged()
  }

  addEventListener('pageshow', onPageShow, { signal: left })
  void enqueue(reportPage)

  return {
    pageChanged,
    /** Out of turn, and to any of the visitor's chats. */
    post,
    /** Counts up whenever the server has been told of a different page. */
    pageReports,
    send: (action: Action, id?: string): Promise<Answer<Receipt>> =>
      enqueue(async () => {
        if (needPage.includes(action.type)) await reportPage()
        return post(action, id)
      }),
  }
}
