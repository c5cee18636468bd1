import calls from './calls.ts'
import chat from './chat.ts'

export const first = { ...chat, ...calls }
export const later = async () => (await import('./controls.ts')).default
