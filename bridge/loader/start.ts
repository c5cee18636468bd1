import { limits } from '../../protocol/limits.ts'
import type { Pagehand, PagehandOptions } from '../api.ts'
import type { Frame, FrameModule, Shell, Tool } from '../shell.ts'
import { copyJson, defineTool, need, needText } from './checks.ts'
import { createLauncher } from './launcher.ts'
import { holdTab, openStore } from './storage.ts'
import { chooseTexts, textsKey } from './texts.ts'

/** All that runs until the visitor shows interest: the launcher, and an API that holds what the site declares. */
export function start(options: PagehandOptions): Pagehand {
  const { portal, container, debug } = options
  needText(options.server, 'server', limits.url)
  needText(portal, 'data-portal', 128)
  const server = new URL(options.server, location.href).href.replace(/\/$/, '')

  const lifetime = new AbortController()
  const { signal } = lifetime
  const events = new EventTarget()
  const tools = new Map<string, Tool>()
  const session = openStore('sessionStorage', `pagehand:${server}/${portal}:`)
  const local = openStore('localStorage', `pagehand:${server}/${portal}:`)
  const texts = chooseTexts(options, local.get(textsKey(options)))
  const launcher = createLauncher(options, texts, signal)
  let frame: Promise<Frame | undefined> | undefined
  let failures = 0
  let unread = 0

  function load() {
    if (signal.aborted) return
    // A browser remembers that an import failed, so a retry needs an address of its own.
    const url = `${server}/bridge/frame.js${failures ? `#${failures}` : ''}`
    frame ??= import(/* @vite-ignore */ /* webpackIgnore: true */ url).then(
      (module: FrameModule) => (signal.aborted ? undefined : module.mount(shell, signal)),
      (cause) => void shell.fail(new Error(`Pagehand: cannot load ${url}`, { cause })),
    )
    return frame
  }

  function setOpen(open: boolean, focus = true) {
    if (signal.aborted || (!open && !shell.open)) return
    const changed = open !== shell.open
    shell.open = open
    if (!container) session.set('open', open)
    launcher.button.ariaBusy = `${open}`
    void (open ? load() : frame)?.then((loaded) => loaded?.setOpen(open, focus))
    if (changed) shell.emit(open ? 'open' : 'close')
  }

  function pageChanged(...what: unknown[]) {
    if (debug) console.info('Pagehand:', ...what)
    void frame?.then((loaded) => loaded?.pageChanged())
  }

  /** Picks up where the tab's last page left off. */
  function resume() {
    shell.setUnread(local.get('unread') ?? 0)
    setOpen(!!(container || session.get('open')), false)
    if (local.get('active') || local.get('reset')) void load()
  }

  const pagehand: Pagehand = {
    registerTool(definition) {
      const tool = defineTool(definition as Tool['definition'])
      const { name } = definition
      need(tools.has(name) || tools.size < limits.pageTools, 'the number of tools', `at most ${limits.pageTools}`)
      tools.set(name, tool)
      pageChanged('registered', tool.listing)
      return () => {
        if (tools.get(name) !== tool) return
        tools.delete(name)
        pageChanged('unregistered', name)
      }
    },
    setContext(context) {
      shell.context = context ? copyJson(context, 'the context', limits.context) : undefined
      pageChanged('context', context)
    },
    open: () => setOpen(true),
    close: () => container || setOpen(false),
    send(text) {
      needText(text, 'a message', limits.message)
      setOpen(true)
      void frame?.then((loaded) => loaded?.send(text))
    },
    identify(token) {
      need(token && ['string', 'function'].includes(typeof token), 'a token', 'a JWT, or a function that gives one')
      shell.identity = token
      void frame?.then((loaded) => loaded?.identityChanged())
      if (local.get('activeIdentified')) void load()
    },
    async reset() {
      shell.identity = undefined
      // Signing out often leaves the page at once.
      local.set('reset', true)
      shell.setUnread(0)
      await (await load())?.reset()
    },
    on(type, listener) {
      const hear = (event: Event) => listener((event as CustomEvent).detail)
      events.addEventListener(type, hear, { signal })
      if (type === 'unread' && unread) hear(new CustomEvent(type, { detail: unread }))
      return () => events.removeEventListener(type, hear)
    },
    destroy() {
      lifetime.abort()
      if (window.pagehand === pagehand) delete window.pagehand
    },
    push(use) {
      try {
        use(pagehand)
      } catch (error) {
        // The functions that wait behind this one still get their turn.
        reportError(error)
      }
    },
  }

  const shell: Shell = {
    options: { ...options, server },
    texts,
    pagehand,
    stage: launcher.stage,
    launcher: launcher.button,
    session,
    local,
    tab: holdTab(session, signal),
    tools,
    open: false,
    defineTool,
    emit: (type, detail) => events.dispatchEvent(new CustomEvent(type, { detail })),
    setUnread(count) {
      if (count === unread) return
      unread = count
      local.set('unread', count)
      launcher.showUnread(count)
      shell.emit('unread', count)
    },
    setTexts(given) {
      local.set(textsKey(options), given)
      Object.assign(texts, chooseTexts(options, given))
      launcher.showUnread(unread)
    },
    fail(error) {
      if (shell.open) launcher.showUnavailable()
      frame = undefined
      failures++
      setOpen(false)
      console.error(error)
      shell.emit('error', error)
    },
  }

  launcher.button.onpointerenter = launcher.button.onfocus = load
  launcher.button.onclick = pagehand.open
  addEventListener('pageshow', (event) => event.persisted && resume(), { signal })
  // Late enough for the caller to have added its listeners.
  queueMicrotask(resume)

  const waiting = window.pagehand ?? []
  if (Array.isArray(waiting)) {
    window.pagehand = pagehand
    waiting.forEach(pagehand.push)
  }
  return pagehand
}
