export const focusOn = (id: string) => document.getElementById(id)?.focus({ preventScroll: true })

/** Where the focus goes when the chat opens, or a control goes away. A phone's keyboard stays down. */
export const focusChat = () => focusOn(matchMedia('(pointer: coarse)').matches ? 'log' : 'message')

/** Whether a key belongs to an input method. Safari ends the composition first, and tells only by the key code. */
export const isComposing = (event: KeyboardEvent) => event.isComposing || event.keyCode === 229
