import type { ActionInputs } from '../../../protocol/actions.ts'
import { hasCardNumber } from '../../page/public-text.ts'
import { sleep } from '../../page/settle.ts'
import { noteFilled } from '../acting/unsaved.ts'
import { settleAfter } from '../acting/waiting.ts'
import type { Action } from '../action.ts'
import { isSecret, isUnder } from '../page/privacy.ts'
import { isToggle } from '../page/roles.ts'
import { complaintAbout, groupNameOf } from '../page/values.ts'
import { watchChanges } from '../reading/changes.ts'
import { quoted } from '../reading/wording.ts'
import { needReachable } from '../targets/reach.ts'
import { mention, type Refs } from '../targets/refs.ts'
import { Subjects } from '../targets/subjects.ts'
import { fillingOf } from './fields.ts'

type Entry = ActionInputs['fill_form']['fields'][number]
type Step = ReturnType<typeof prepare>

/** For the page to render one field's change before the next is looked at. */
const renderMs = 30

export const fillForm: Action<ActionInputs['fill_form']> = ({ fields }, { refs, reader, note }) => {
  if (new Set(fields.map(({ ref }) => ref)).size < fields.length) throw new Error('Give each field once.')
  // From the last, so that any scrolling ends at the first.
  const controls = fields
    .toReversed()
    .map((entry) => prepare(entry, refs).field)
    .reverse()
  const subjects = new Subjects()
  const subjectOf = (field: Element) => (isToggle(field) && groupNameOf(field)) || subjects.wordsFor(field)

  async function run(signal: AbortSignal) {
    const changes = watchChanges(reader)
    const entered: Step[] = []

    /** Stops at the first field that fails, and says why. */
    async function enterAll() {
      for (const entry of fields) {
        signal.throwIfAborted()
        try {
          // Each field may have changed the next.
          const step = prepare(entry, refs)
          note(`Filling in got as far as ${mention(entry)}, and no value could be read back.`)
          await enter(step, refs, signal)
          entered.push(step)
        } catch (error) {
          return (error as Error).message
        }
      }
    }

    const { value: failure } = await settleAfter(enterAll, { near: controls[0], patient: false, signal })
    const untouched = fields.slice(entered.length + 1)
    const isComplete = !failure && entered.every(isHeld)
    const report = [
      isComplete ? 'Filled in. The fields now read:' : 'Not every field took its value.',
      failure,
      untouched.length > 0 && `Not tried: ${untouched.map(mention).join(', ')}`,
      // What went wrong comes first, because an error is cut short sooner than a result.
      ...[...entered.filter((step) => !isHeld(step)), ...entered.filter(isHeld)].map(readBack),
      changes(controls),
    ]
      .filter(Boolean)
      .join('\n')
    if (!isComplete) throw new Error(report)
    return report
  }

  return { words: [...new Set(controls.map(subjectOf))].filter(Boolean).join('\n'), controls, run }
}

function prepare(entry: Entry, refs: Refs) {
  const field = refs.resolve(entry)
  needReachable(field, entry)
  try {
    if (isSecret(field) || hasCardNumber(`${entry.value}`))
      throw new Error('is secret. Ask the visitor to fill it in on the page.')
    if (isUnder(field, 'destructive'))
      throw new Error('is marked as destructive. Use press, or leave it to the visitor.')
    return { entry, field, filling: fillingOf(field, entry.value) }
  } catch (error) {
    throw about(entry, error)
  }
}

async function enter({ entry, field, filling }: Step, refs: Refs, signal: AbortSignal) {
  const keepRow = refs.keepRowOf(field)
  try {
    await filling.enter(signal)
  } catch (error) {
    throw about(entry, error)
  }
  noteFilled(field)
  await sleep(renderMs)
  if (filling.typed && filling.holds()) keepRow()
}

const about = (entry: Entry, cause: unknown) => new Error(`${mention(entry)} ${(cause as Error).message}`, { cause })

const isHeld = ({ field, filling }: Step) => field.isConnected && filling.holds()

function readBack({ entry, field, filling }: Step) {
  if (!field.isConnected) return `${mention(entry)} has left the page, so its value could not be read back.`
  const complaint = complaintAbout(field)
  const verdict = filling.holds() ? '' : ', which is not what was entered'
  return `${mention(entry)}: ${filling.shown()}${verdict}${complaint ? `. The page objects: ${quoted(complaint)}` : ''}`
}
