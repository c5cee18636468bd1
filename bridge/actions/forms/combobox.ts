/** An ARIA combobox is worked as a visitor would: opened, typed into if need be, and picked from. */
import { sleep } from '../../page/settle.ts'
import { borrowFocus, clickOn, strike, typeInto } from '../acting/events.ts'
import { choiceMayAct, soundsLikeCommand, submits } from '../acting/harmless.ts'
import { until } from '../acting/waiting.ts'
import { nameOf, shownText } from '../page/names.ts'
import { isPrivate } from '../page/privacy.ts'
import { isDisabled, isSearchBox, isTextBox } from '../page/roles.ts'
import { isDrawn } from '../page/sight.ts'
import { findAll, holds, lineage, referredTo, rootOf } from '../page/tree.ts'
import { valueIn } from '../page/values.ts'
import { isSameName, quoted } from '../reading/wording.ts'
import { type Filling, mayAct, noSuchOption } from './filling.ts'

const command = 'may run a command. Open it with click, and use press on the option.'

/** In milliseconds. */
const waits = { opening: 500, search: 3_000, render: 50 }

export function combobox(field: HTMLElement, labels: string[]): Filling {
  if (labels.length === 0) throw new Error('takes the label of an option.')
  if (submits(field)) throw new Error(mayAct)
  if (!isSearchBox(field) && labels.some(soundsLikeCommand)) throw new Error(command)
  return {
    async enter(signal) {
      for (const label of labels) await pick(field, label, signal)
    },
    holds: () => labels.every((label) => wordsOf(choiceIn(field)).includes(wordsOf(label))),
    shown: () => quoted(choiceIn(field)),
  }
}

async function pick(field: HTMLElement, label: string, signal: AbortSignal) {
  const box = [field, ...field.querySelectorAll('input')].filter(isTextBox).find(({ readOnly }) => !readOnly)
  const textBefore = box?.value ?? ''
  const options = watchOptions(field)
  const isOpen = () => field.ariaExpanded === 'true' || options().length > 0
  const match = () => options().find((option) => isSameName(nameOf(option), label))
  const giveBack = borrowFocus(box ?? field)

  try {
    await sleep(waits.render)
    if (!isOpen()) clickOn(box ?? field)
    if (!(await until(isOpen, waits.opening, signal))) strike(box ?? field, 'ArrowDown')
    await until(() => options().length, waits.opening, signal)
    const offered = options().map(nameOf)
    if (box && !match()) typeInto(box, label)

    const option = await until(match, box ? waits.search : waits.opening, signal)
    // A search box only suggests, and takes any words.
    if (!option && isSearchBox(field)) return
    if (!option) {
      const found = options().map(nameOf)
      if (box) typeInto(box, textBefore)
      throw noSuchOption(label, found.length > 0 ? found : offered)
    }
    // By the option's own name, which the label need not spell the same.
    if (soundsLikeCommand(nameOf(option)) || choiceMayAct(field, option)) throw new Error(command)
    // Where several can be chosen, a second click would take the choice back.
    const isChosen = option.ariaSelected === 'true' && option.closest('[aria-multiselectable=true]')
    if (!isChosen) clickOn(option)
    const isTaken = () =>
      !option.isConnected || !isDrawn(option) || field.ariaExpanded === 'false' || option.ariaSelected === 'true'
    if (!(await until(isTaken, waits.opening, signal))) throw new Error(`did not take the option ${quoted(label)}.`)
  } finally {
    await sleep(waits.render)
    // Only while it is open: otherwise Escape would close the dialog around it.
    const focused = rootOf(field).activeElement
    if (field.ariaExpanded === 'true') strike(focused?.closest('[role=listbox]') ? focused : (box ?? field), 'Escape')
    // Its list would cover the next field while it fades.
    await until(() => options().length === 0, waits.opening, new AbortController().signal)
    giveBack()
  }
}

/** The options of the list that the field names. Failing that, those that have appeared since now, wherever. */
function watchOptions(field: Element) {
  const drawn = () => findAll('[role=option]').filter(isDrawn)
  const before = new Set(drawn())
  return () => {
    const lists = [...referredTo(field, 'aria-controls'), ...referredTo(field, 'aria-owns')]
    return drawn()
      .filter((option) => (lists.length > 0 ? lists.some((list) => holds(list, option)) : !before.has(option)))
      .filter((option) => !isDisabled(option) && !lineage(option).some(isPrivate))
  }
}

/** With a space at each end, so that "Male" is not found in "Female". */
const wordsOf = (text: string) =>
  ` ${
    text
      .toLowerCase()
      .match(/[\p{L}\p{M}\d]+|\S/gu)
      ?.join(' ') ?? ''
  } `

/** Many a library empties its input, and shows the choice beside it. */
function choiceIn(field: Element) {
  const wrappers = lineage(field)
    .slice(1, 4)
    .filter((outer) => outer.querySelectorAll('[role=combobox]').length === 1 && !outer.matches('form, body'))
  return valueIn(field) || wrappers.map((wrapper) => shownText(wrapper, field)).find(Boolean) || ''
}
