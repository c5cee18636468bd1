import type { ToolClass } from './policy.ts'

export interface Target {
  ref: number
  /** As the outline gave it. The page refuses a control that goes by any other. */
  name: string
}

export type FieldValue = string | number | boolean | string[]

/** The website actions and their arguments. The server declares them, and the bridge runs them. */
export interface ActionInputs {
  read_page: { cursor?: string }
  find_on_page: { query: string }
  show: Target
  fill_form: { fields: (Target & { value: FieldValue })[] }
  click: Target
  press: Target
  navigate: { url: string }
}
export type ActionName = keyof ActionInputs

/** Marks a page call as a website action, with what only the server may say of one. */
export interface ActionTerms {
  class: ToolClass
  /** The portal's origins: where `navigate` may go. */
  origins: string[]
}
