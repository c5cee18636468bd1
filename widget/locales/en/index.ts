import { calls } from '../../../protocol/texts/calls.ts'
import { chat } from '../../../protocol/texts/chat.ts'

export const first = { ...chat, ...calls }
export const later = async () => (await import('../../../protocol/texts/controls.ts')).controls
