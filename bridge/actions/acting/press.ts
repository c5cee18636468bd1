/** `click` and `press`: the same deed, but `click` may run unasked, so it takes only what is known to be harmless. */
import type { Target } from '../../../protocol/actions.ts'
import { publicText } from '../../page/public-text.ts'
import { cut } from '../../page/text.ts'
import type { Action, Means, Plan } from '../action.ts'
import { nameOf } from '../page/names.ts'
import { isPrivate } from '../page/privacy.ts'
import { isSearchBox } from '../page/roles.ts'
import { closest, is, lineage, rootOf } from '../page/tree.ts'
import { complaintAbout } from '../page/values.ts'
import { watchChanges } from '../reading/changes.ts'
import { quoted } from '../reading/wording.ts'
import { needReachable } from '../targets/reach.ts'
import { mention } from '../targets/refs.ts'
import { Subjects } from '../targets/subjects.ts'
import { clickOn, strike } from './events.ts'
import { addressOf, doubtAboutClick, opensNewTab, submits } from './harmless.ts'
import { settleAfter } from './waiting.ts'

export const click: Action<Target> = (target, means) => {
  const plan = operate('Clicked', target, means)
  const doubt = doubtAboutClick(means.refs.resolve(target))
  if (doubt) throw new Error(`${mention(target)} was not clicked, because ${doubt}. Use press, which asks the visitor.`)
  return plan
}

export const press: Action<Target> = (target, means) => operate('Pressed', target, means)

function operate(verb: string, target: Target, { refs, reader, note }: Means): Plan {
  const control = refs.resolve(target)
  needReachable(control, target)
  if (is(control, 'select')) throw new Error(`${mention(target)} is a list. Choose from it with fill_form.`)
  const link = closest(control, 'a[href]')
  const url = link && addressOf(link)
  const destination = url && !isPrivate(control) && cut(publicText(shortened(url)), 200)

  async function run(signal: AbortSignal) {
    const done = `${verb} ${mention(target)}.`
    const changes = watchChanges(reader)
    const act = () => {
      note(done)
      return withRefusedFields(control, () => (isSearchBox(control) ? search(control) : clickOn(control)))
    }
    const { value, atWork, leaving } = await settleAfter(act, { near: control, patient: true, signal })
    if (value.refused.length > 0) throw new Error(`The browser did not submit the form.\n${value.refused.join('\n')}`)

    const isNewTab = url && value.isUnhandled && opensNewTab(link)
    const news = [
      isNewTab && 'It opens in a new tab, which you cannot see and the browser may have blocked. Do not repeat it.',
      leaving && 'A download or another page began to load, and this page is still here.',
      atWork && 'The page is still at work.',
      changes(),
    ].filter(Boolean)
    return [done, ...(news.length > 0 ? news : ['Nothing on the page changed, so it may have had no effect.'])].join(
      '\n',
    )
  }

  return { words: [new Subjects().wordsFor(control), destination].filter(Boolean).join('\n'), controls: [control], run }
}

const shortened = ({ origin, href }: URL) => (origin === location.origin ? href.replace(origin, '') : href)

/** A search box often has no button, and goes by Enter. */
function search(box: HTMLElement) {
  if (strike(box, 'Enter')) box.closest('form')?.requestSubmit()
  return false
}

/** The browser tells only by `invalid` events that it has held a form back. */
function withRefusedFields(control: Element, act: () => boolean) {
  const refused: string[] = []
  const listening = new AbortController()
  const noteRefusal = ({ target }: Event) => {
    const field = target as Element
    const isHidden = lineage(field).some(isPrivate)
    refused.push(
      isHidden ? 'A field needs the visitor.' : `${quoted(nameOf(field))}: ${quoted(complaintAbout(field) ?? '')}`,
    )
  }
  if (submits(control) || isSearchBox(control)) {
    rootOf(control).addEventListener('invalid', noteRefusal, { capture: true, signal: listening.signal })
  }
  const isUnhandled = act()
  listening.abort()
  return { isUnhandled, refused }
}
