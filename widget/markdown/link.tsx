import type { Tokens } from 'marked'
import type { ComponentChild } from 'preact'
import { linkAddress, mayShowImage } from './addresses.ts'
import { decodeEntities } from './entities.ts'

interface LinkProps {
  token: Tokens.Link | Tokens.Image
  label: ComponentChild
  inLink: boolean
}

/** A link or an image. An image that may not be fetched is a link to it, and an unsafe link is only its label. */
export function Link({ token, label, inLink }: LinkProps) {
  const address = linkAddress(decodeEntities(token.href))
  const title = decodeEntities(token.title ?? '') || undefined
  if (address && token.type === 'image' && mayShowImage(address)) {
    return <img src={address} alt={decodeEntities(token.text)} title={title} />
  }
  if (!address || inLink) return label
  return (
    <a href={address} title={title} target="_blank" rel="noreferrer">
      {label}
    </a>
  )
}
