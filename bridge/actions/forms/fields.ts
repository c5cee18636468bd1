/** How each kind of field takes a value. */
import type { FieldValue } from '../../../protocol/actions.ts'
import { publicText } from '../../page/public-text.ts'
import { sleep } from '../../page/settle.ts'
import { announce, borrowFocus, clickOn, pretendFocus, typeInto } from '../acting/events.ts'
import { choiceMayAct } from '../acting/harmless.ts'
import { isChecked, isEditor, isReadOnly, isTextBox, isToggle, roleOf } from '../page/roles.ts'
import { is, rootOf } from '../page/tree.ts'
import { optionsOf, valueIn } from '../page/values.ts'
import { isSameName, quoted } from '../reading/wording.ts'
import { combobox } from './combobox.ts'
import { type Filling, mayAct, noSuchOption } from './filling.ts'
import { saysTheSame } from './same-value.ts'

const formats: Record<string, string> = {
  date: '2027-03-14',
  time: '15:30',
  'datetime-local': '2027-03-14T15:30',
  month: '2027-03',
  week: '2027-W10',
  number: '12.5',
}

/** Throws where the field can never take the value. */
export function fillingOf(field: HTMLElement, value: FieldValue): Filling {
  if (isToggle(field)) return toggle(field, value)
  if (is(field, 'select')) return select(field, [value].flat().map(String))
  // A date picker calls itself a combobox too, and takes a typed date.
  if (roleOf(field) === 'combobox' && !field.matches('[list], input[aria-haspopup=dialog]:not([readonly])'))
    return combobox(field, [value].flat().map(String))
  if (!isTextBox(field) && !isEditor(field))
    throw new Error('is not a field that can be filled in. Use click or press.')
  if (isReadOnly(field)) throw new Error('is read-only.')
  if (typeof value === 'object' || typeof value === 'boolean') throw new Error('takes a text.')
  return isTextBox(field) ? textBox(field, `${value}`) : editor(field, `${value}`)
}

function toggle(field: HTMLElement, value: FieldValue): Filling {
  if (!/^(true|false)$/.test(`${value}`)) throw new Error('takes true or false.')
  const wanted = `${value}` === 'true'
  if (!wanted && roleOf(field)?.endsWith('radio')) throw new Error('is cleared by choosing another of its group.')
  if (choiceMayAct(field, field)) throw new Error(mayAct)
  return {
    enter: () => void (isChecked(field) === wanted || clickOn(field)),
    holds: () => isChecked(field) === wanted,
    shown: () => (isChecked(field) ? 'checked' : 'not checked'),
  }
}

function select(field: HTMLSelectElement, labels: string[]): Filling {
  if (labels.length !== 1 && !field.multiple) throw new Error('takes one option.')
  let chosen: string[] = []
  return {
    // Options are looked up only now, because an earlier field may have brought them.
    enter() {
      const options = optionsOf(field).filter((option) => !option.matches(':disabled'))
      const picks = labels.map((label) => {
        const pick =
          options.find((option) => isSameName(publicText(option.label), label)) ??
          options.find(({ value }) => value === label)
        if (!pick)
          throw noSuchOption(
            label,
            options.map((option) => publicText(option.label)),
          )
        return pick
      })
      if (picks.some((pick) => choiceMayAct(field, pick, pick.label)))
        throw new Error('may run a command with that option. Leave the choice to the visitor.')
      chosen = [...new Set(picks)].map(({ value }) => value)
      for (const option of field.options) option.selected = picks.includes(option)
      announce(field, 'input')
      announce(field, 'change')
    },
    holds: () =>
      field.selectedOptions.length === chosen.length &&
      [...field.selectedOptions].every(({ value }) => chosen.includes(value)),
    shown: () => quoted(valueIn(field)),
  }
}

function textBox(field: HTMLInputElement | HTMLTextAreaElement, text: string): Filling {
  if (field.maxLength >= 0 && text.length > field.maxLength)
    throw new Error(`takes at most ${field.maxLength} characters.`)
  const example = formats[field.type]
  // The browser empties a field whose value is not in its format.
  if (example && text && !Object.assign(document.createElement('input'), { type: field.type, value: text }).value) {
    throw new Error(`takes a value such as ${example}.`)
  }
  return {
    typed: true,
    async enter() {
      pretendFocus(field, 'in')
      typeInto(field, text)
      // A blur handler may read state that the page sets only on its next render.
      await sleep(0)
      announce(field, 'change')
      pretendFocus(field, 'out')
    },
    holds: () => saysTheSame(field.value, text),
    shown: () => quoted(valueIn(field)),
  }
}

function editor(field: HTMLElement, text: string): Filling {
  return {
    async enter() {
      const giveBack = borrowFocus(field)
      field.ownerDocument.getSelection()?.selectAllChildren(field)
      // Editors learn of a selection by an event, a task later.
      await sleep(0)
      // Deprecated, and still the only way to edit that rich editors and the undo stack both follow.
      if (rootOf(field).activeElement === field)
        field.ownerDocument.execCommand(text ? 'insertText' : 'delete', false, text)
      giveBack()
    },
    holds: () => saysTheSame(field.textContent, text),
    shown: () => quoted(valueIn(field)),
  }
}
