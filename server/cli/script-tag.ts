import type { Portal } from '../projects/portal.ts'

/** The launcher is drawn before anything is fetched, so it takes its colour from the tag. */
export const scriptTag = ({ key, config: { accent } }: Portal, server: string) =>
  `<script async src="${server}/bridge.js" data-portal="${key}"${accent ? ` data-color="${accent}"` : ''}></script>`
