import type { EntryRecord } from '../../chats/records.ts'
import { plain } from '../output.ts'
import type { StoredChat } from './finding.ts'

const iso = (time: number) => new Date(time).toISOString()

/** A chat as a row of the list. */
export function listed({ id, active_at, project, portal, visitor, state, entries: [first] }: StoredChat) {
  const opening = [...(first?.kind === 'message' ? first.text.slice(0, 120) : '')].slice(0, 60).join('')
  const [status, timers] = [state.activity.status, state.timers.length]
  return { id, last_active: iso(active_at), project, portal, visitor, status, timers, opening }
}

/** A chat as it is exported. */
export const whole = ({ id, project, portal, visitor, created_at, active_at, state, entries }: StoredChat) => ({
  id,
  project,
  portal,
  visitor,
  started: iso(created_at),
  last_active: iso(active_at),
  status: state.activity.status,
  timers: state.timers.map(({ id, title, dueAt, mutes }) => ({ id, title, due: iso(dueAt), mutes })),
  entries: entries.filter((entry) => entry.kind !== 'reply' || entry.text).map(forOwner),
})

export function transcriptOf({ visitor, portal, status, entries, timers }: ReturnType<typeof whole>) {
  const heading = `${visitor.replaceAll('\n', ' ')} on ${portal}, ${status}`
  const pending = timers.map(({ due, title }) => block(`Timer pending, for ${due}`, title))
  return plain([heading, ...entries.map(asText), ...pending].join('\n\n'))
}

function forOwner(entry: EntryRecord) {
  const at = iso(entry.at)
  if (entry.kind === 'message')
    return { kind: entry.kind, at, text: entry.text, files: entry.files?.map(({ name }) => name) }
  if (entry.kind === 'reply') return { kind: entry.kind, at, text: entry.text, state: entry.state }
  if (entry.kind === 'wake') return { kind: entry.kind, at, title: entry.title }
  const { kind, tool, state, cause, input, proposed, words, note, internal } = entry
  return {
    kind,
    at,
    tool,
    class: entry.class,
    state,
    cause,
    approved: Boolean(internal.approved),
    input,
    proposed,
    words,
    note,
    result: internal.result,
  }
}

/** Every line of the text is set in, so that none can pass for a line of the transcript. */
const block = (heading: string, ...texts: (string | undefined)[]) =>
  [heading, ...texts.flatMap((text) => text?.split('\n') ?? []).map((line) => `  | ${line}`)].join('\n')

function asText(entry: ReturnType<typeof forOwner>) {
  if (entry.kind === 'message')
    return block(`${entry.at} Visitor`, entry.text, entry.files && `Files: ${entry.files.join(', ')}`)
  if (entry.kind === 'reply')
    return block(`${entry.at} Agent${entry.state === 'done' ? '' : `, ${entry.state}`}`, entry.text)
  if (entry.kind === 'wake') return block(`${entry.at} Timer fired`, entry.title)
  const how = [entry.approved && 'approved', entry.proposed && 'corrected', entry.state, entry.cause]
    .filter(Boolean)
    .join(', ')
  return block(
    `${entry.at} Call: ${how}`,
    `${entry.tool} ${JSON.stringify(entry.input)}`,
    entry.words,
    entry.result && `→ ${entry.result}`,
  )
}
