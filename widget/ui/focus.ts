export const focusOn = (id: string, options?: FocusOptions) =>
  document.getElementById(id)?.focus({ preventScroll: true, ...options })

/** Where the focus goes when the chat opens, or a control goes away. A phone's keyboard stays down. */
export const focusChat = () =>
  matchMedia('(pointer: coarse)').matches ? focusOn('log', { focusVisible: false }) : focusOn('message')

/** For another chat, which is on the screen only after the next render. */
export const focusNextChat = () => setTimeout(focusChat)

/** As a `ref`, for a control that appears because the visitor asked for it. */
export const takeFocus = (control: HTMLElement | null) => control?.focus()

/** Whether a key belongs to an input method. Safari ends the composition first, and tells only by the key code. */
export const isComposing = (event: KeyboardEvent) => event.isComposing || event.keyCode === 229
