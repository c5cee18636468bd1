import { signal } from '@preact/signals'

/** The host page's address, against which a reply's relative addresses are read. */
export const pageAddress = signal<string>()

/** The origins that the owner lets images come from. Any other address could carry the chat to a stranger. */
export const imageOrigins = new Set<string>()

/** Where a link leads, if it is safe to follow. */
export function linkAddress(written: string) {
  if (/^(?:https?:\/\/|mailto:|tel:)/i.test(written)) return written
  if (!written || !URL.canParse(written, pageAddress.value)) return
  const { href, protocol } = new URL(written, pageAddress.value)
  return /^https?:$/.test(protocol) ? href : undefined
}

export const mayShowImage = (address: string) => URL.canParse(address) && imageOrigins.has(new URL(address).origin)
