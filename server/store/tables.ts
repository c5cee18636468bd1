import type { Kysely } from 'kysely'

/** Columns hold only strings, numbers and null, which both databases bind alike. Times are epoch milliseconds. */
export interface Tables {
  /** A version holds all projects, so that they and the shared sources always fit together. */
  config_versions: {
    version: number
    /** The files' content with `${NAME}` unresolved, encrypted. */
    sealed: string
    note: string
    draft_digest: string
    /** How many servers have begun to load it, and how many of those have gone on to use it. */
    noticed_by: number
    used_by: number
    /** Why a server could not use it. */
    refusal: string | null
    created_at: number
  }
  deliveries: {
    id: string
    project: string
    webhook: string
    occurrence: string
    attempts: number
    /** Null once it has arrived, or is given up. */
    due_at: number | null
    created_at: number
  }
  visitors: {
    id: string
    project: string
    /** The hash of an anonymous visitor's token. */
    token_hash: string | null
    /** The site's own id of an identified visitor. */
    subject: string | null
    claims: string | null
    blocked_at: number | null
    block_reason: string | null
    created_at: number
  }
  chats: {
    id: string
    project: string
    portal: string
    visitor: string
    /** Counts the chat's changes. */
    seq: number
    state: string
    /** When the chat next needs a worker; null while it only waits for its visitor. */
    due_at: number | null
    lease: string | null
    lease_until: number
    created_at: number
    /** When the visitor last wrote; null until they do. */
    written_at: number | null
    /** When it was made, or last got a message or a reply. */
    active_at: number
  }
  entries: {
    chat: string
    id: number
    /** The change that last touched the entry. */
    seq: number
    /** 1 while the entry can still change. */
    open: number
    step: number | null
    /** What the visitor's browser gets. */
    shown: string
    /** What stays on the server. */
    internal: string | null
  }
  steps: {
    chat: string
    number: number
    run: number
    config_version: number
    agent: string
    model: string
    note: string | null
    output: string | null
    created_at: number
  }
  commands: {
    chat: string
    id: string
    receipt: string
  }
  facts: {
    visitor: string
    kind: 'memory' | 'variable' | 'segment'
    name: string
    value: string
    /** Where it was set. It outlives that chat. */
    chat: string
    set_at: number
  }
  files: {
    chat: string
    id: string
    /** An image's. Null for a document. */
    media_type: string | null
    /** An image in base64, or a document's passages as JSON. */
    content: string
  }
  counters: {
    key: string
    count: number
    resets_at: number
  }
  /** What each step used. Like the audit, it outlives its chat. */
  usage: {
    project: string
    portal: string
    agent: string
    chat: string
    step: number
    day: string
    replies: number
    credits: number
    input_tokens: number
    output_tokens: number
  }
  audit: {
    project: string
    portal: string
    visitor: string
    chat: string
    call: number
    /** With `chat` and `call` this is the key, since a browser can use a deleted chat's id again. */
    asked_at: number
    tool: string
    class: string
    /** The visitor, if they approved it on a card. */
    approved_by: string | null
    state: string
    cause: string | null
    at: number
  }
  pages: {
    /** The chat's id and the tab's. */
    id: string
    chat: string
    tab: string
    report: string
    reported_at: number
    present_until: number
  }
}

/** The database, or a transaction on it. */
export type Database = Kysely<Tables>
