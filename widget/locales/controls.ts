import { controls } from './en/controls.ts'
import { textsOf } from './text.ts'

export const t = textsOf(controls)

export const isTextKey = (key: string): key is keyof typeof controls => Object.hasOwn(controls, key)
