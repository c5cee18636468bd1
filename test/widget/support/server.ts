import { HttpResponse, http } from 'msw'
import { setupWorker } from 'msw/browser'
import { errorStatus } from '../../../protocol/http.ts'
import { changeSettings } from '../../../protocol/settings.ts'

const worker = setupWorker()
const started = worker.start({ quiet: true, onUnhandledFrame: 'bypass' })
const pageSize = 30

export const refusal = (code, more = {}) =>
  HttpResponse.json({ error: { code, message: code, ...more } }, { status: errorStatus[code] })

/** Plays the server for one chat. It stores messages and settings by itself; the test does all the rest. */
export class FakeServer {
  seq = 0
  clockAhead = 0
  entries = []
  tools = []
  privacy = { services: [], facts: [] }
  /** The list of the visitor's chats. */
  chats = []
  /** While this is pending, opening the chat gets no answer. */
  delay
  head = {
    activity: { status: 'idle' },
    settings: { mode: 'ask', execution: 'hybrid', ticks: {}, allowed: [] },
    timers: [],
    readTo: 0,
  }
  /** Every command that arrived, repeats included. */
  commands = []
  /** By command type: a function whose response, if it gives one, replaces the usual. */
  answers = {}
  /** The query of each request for events. */
  follows = []
  tokens = new Set()
  /** By file name: why it cannot be used. */
  problems = {}
  #changedAt = new Map()
  #streams = new Set()
  #writing

  async serve(portal) {
    await started
    const chats = `/api/portals/${portal}/chats`
    worker.resetHandlers(
      http.get(chats, () => HttpResponse.json(this.chats)),
      http.post(chats, async ({ request }) => {
        const refused = await this.delay
        if (refused) return refused.clone()
        this.tokens.add(request.headers.get('authorization'))
        const { seq, head } = this
        return HttpResponse.json({ id: 'chat-0001', seq, head, now: this.now(), ...this.#page(Infinity) })
      }),
      http.post(`${chats}/:id/commands`, async ({ request }) => this.#receive(await request.json())),
      http.get(`${chats}/:id/events`, ({ request }) => this.#follow(new URL(request.url).searchParams)),
      http.post(`${chats}/:id/files`, ({ request }) => this.#attach(new URL(request.url).searchParams)),
      http.get(`${chats}/:id/privacy`, () => HttpResponse.json(this.privacy)),
      http.get(`${chats}/:id/tools`, () => HttpResponse.json(this.tools)),
      http.get(`${chats}/:id/entries`, ({ request }) =>
        HttpResponse.json(this.#page(Number(new URL(request.url).searchParams.get('before')))),
      ),
    )
  }

  now = () => Date.now() + this.clockAhead
  sent = (type) => this.commands.filter((command) => command.type === type)

  add(entry) {
    const id = this.entries.length + 1
    this.update(id, { id, at: this.now(), ...entry })
    return id
  }

  addCall = (call) =>
    this.add({
      kind: 'call',
      tool: 'move',
      title: 'Move a delivery',
      class: 'write',
      runsIn: 'server',
      input: {},
      ...call,
    })

  update(id, change) {
    this.entries[id - 1] = { ...this.entries[id - 1], ...change }
    this.#changedAt.set(id, this.seq + 1)
    this.set({})
  }

  set(head) {
    this.head = { ...this.head, ...head }
    this.#broadcast(data(this.#changeAfter(this.seq++)))
  }

  write(entry, text) {
    const before = this.#writing?.entry === entry ? this.#writing.text : ''
    this.#writing = { entry, text: before + text }
    this.#broadcast(data({ type: 'text', entry, from: before.length, text }))
  }

  finish(entry, state = 'done') {
    const { text } = this.#writing
    this.#writing = undefined
    this.update(entry, { state, text })
  }

  /** As a restart does: the streams end, and the reply in progress is lost. */
  restart() {
    this.#writing = undefined
    this.hangUp()
  }

  hangUp(lastWords = '') {
    this.#broadcast(lastWords)
    for (const stream of this.#streams) stream.close()
    this.#streams.clear()
  }

  #page(before) {
    const older = this.entries.filter(({ id }) => id < before)
    return { entries: older.slice(-pageSize), hasOlder: older.length > pageSize }
  }

  #changeAfter(seq) {
    const entries = this.entries.filter(({ id }) => this.#changedAt.get(id) > seq)
    return { type: 'change', seq: this.seq, head: this.head, entries }
  }

  async #receive(command) {
    this.commands.push(command)
    const answer = await this.answers[command.type]?.(command)
    if (answer) return answer instanceof Response ? answer : HttpResponse.json(answer)
    if (command.type === 'send' && !this.entries.some((entry) => entry.command === command.id)) {
      this.add({ kind: 'message', text: command.text, command: command.id })
    }
    if (command.type === 'read') this.set({ readTo: command.entry })
    if (['choose', 'tick', 'disallow'].includes(command.type)) {
      this.set({ settings: changeSettings(this.head.settings, command) })
    }
    return HttpResponse.json({})
  }

  #attach(query) {
    const { id, name } = Object.fromEntries(query)
    const problem = this.problems[name]
    if (!problem) this.set({ attached: [...(this.head.attached ?? []), { id, name }] })
    return HttpResponse.json({ problem })
  }

  #follow(query) {
    this.follows.push(query)
    const soFar = this.#writing ? data({ type: 'text', from: 0, ...this.#writing }) : ''
    const opening = `:\n\n${data(this.#changeAfter(Number(query.get('after'))))}${soFar}`
    const headers = { 'content-type': 'text/event-stream' }
    if (query.has('once')) return new HttpResponse(opening, { headers })
    let own = null
    const body = new ReadableStream({
      start: (stream) => {
        own = stream
        stream.enqueue(new TextEncoder().encode(opening))
        this.#streams.add(stream)
      },
      cancel: () => void this.#streams.delete(own),
    })
    return new HttpResponse(body, { headers })
  }

  #broadcast(text) {
    for (const stream of this.#streams) stream.enqueue(new TextEncoder().encode(text))
  }
}

const data = (event) => `data: ${JSON.stringify(event)}\n\n`
