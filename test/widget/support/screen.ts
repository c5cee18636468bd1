import { computeAccessibleName, getRole } from 'dom-accessibility-api'
import { until } from './wait.ts'

/** Finds and works controls as a visitor would: by role and accessible name, and only those on show. */
export class Screen {
  frame

  get window() {
    return this.frame.contentWindow
  }

  get document() {
    return this.frame.contentDocument
  }

  all(role, name) {
    return [...this.document.body.querySelectorAll('button, input, select, textarea, form, [role]')].filter(
      (element) =>
        getRole(element) === role &&
        element.checkVisibility({ visibilityProperty: true }) &&
        (name === undefined || computeAccessibleName(element) === name),
    )
  }

  has = (role, name) => this.all(role, name).length > 0

  /** Waits until there is exactly one. */
  find = (role, name) =>
    until(() => {
      const found = this.all(role, name)
      return found.length === 1 && found[0]
    }).catch(() => {
      throw new Error(`Not one ${role} "${name}" among: ${this.all(role).map((one) => computeAccessibleName(one))}`)
    })

  // biome-ignore lint/performance/useDomNodeTextContent: only what is on show counts
  text = (element = this.document.body) => element.innerText

  shows = (text) =>
    until(() => this.text().includes(text)).catch(() => {
      throw new Error(`"${text}" is not in: ${this.text()}`)
    })

  async click(name, role = 'button') {
    const control = await this.find(role, name)
    await until(() => !control.disabled && control.ariaDisabled !== 'true')
    control.focus()
    control.click()
  }

  async fill(name, value, role = 'textbox') {
    const field = await this.find(role, name)
    field.focus()
    field.value = value
    field.dispatchEvent(new this.window.Event(role === 'combobox' ? 'change' : 'input', { bubbles: true }))
    return field
  }

  press(key, init = {}) {
    const event = new this.window.KeyboardEvent('keydown', { key, bubbles: true, cancelable: true, ...init })
    this.document.activeElement.dispatchEvent(event)
  }

  async say(text) {
    await this.fill('Message', text)
    await this.click('Send')
  }
}
