import type { ButtonHTMLAttributes } from 'preact'

const ring = 'M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18'

const paths = {
  alert: `${ring}m0 5v4.5m0 3.5v0`,
  attach: 'M17 7v9a5 5 0 0 1-10 0V6a3 3 0 0 1 6 0v9a1 1 0 0 1-2 0V8',
  back: 'm15 5-7 7 7 7',
  barred: `${ring}M6 6l12 12`,
  chat: 'M7 4h10a4 4 0 0 1 4 4v5a4 4 0 0 1-4 4h-5l-5 4v-4a4 4 0 0 1-4-4V8a4 4 0 0 1 4-4',
  chats: 'M4 7h16M4 12h16M4 17h10',
  check: 'm5 12.5 4.5 4.5L19 7.5',
  clock: `${ring}m0 4v5l3 2`,
  close: 'm6 6 12 12M18 6 6 18',
  compose:
    'M11 4H7a3 3 0 0 0-3 3v10a3 3 0 0 0 3 3h10a3 3 0 0 0 3-3v-4m-10 1 .7-3.2L17.5 4a1.8 1.8 0 0 1 2.5 2.5l-6.8 6.8z',
  copy: 'M11 9h7a2 2 0 0 1 2 2v7a2 2 0 0 1-2 2h-7a2 2 0 0 1-2-2v-7a2 2 0 0 1 2-2m4-3a2 2 0 0 0-2-2H6a2 2 0 0 0-2 2v7a2 2 0 0 0 2 2',
  done: `${ring}m-4 9 3 3 5-6`,
  down: 'm6 9 6 6 6-6',
  download: 'M12 4v11m-4.5-4.5L12 15l4.5-4.5M5 20h14',
  pause: `${ring}m-2 6v6m4-6v6`,
  retry: 'M19.5 13a7.5 7.5 0 1 1-1.7-5.7L20 10m0-5v5h-5',
  send: 'M12 19V5m-6 6 6-6 6 6',
  spinner: 'M12 3a9 9 0 1 1-9 9',
  stop: 'M7 7h10v10H7z',
  trash: 'M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13',
  undo: 'M9 14 4 9l5-5M4 9h10a5 5 0 0 1 0 11h-3',
  wrench:
    'M17 3.4a5.5 5.5 0 0 0-7.1 7.2l-6.2 6.2a2.4 2.4 0 0 0 3.5 3.5l6.2-6.2A5.5 5.5 0 0 0 20.6 7L17 10.5 14 10l-.5-3z',
}

export type IconName = keyof typeof paths

export const Icon = ({ name }: { name: IconName }) => (
  <svg class={`icon icon-${name}`} viewBox="0 0 24 24" aria-hidden="true">
    <path d={paths[name]} />
  </svg>
)

interface IconButtonProps extends Omit<ButtonHTMLAttributes<HTMLButtonElement>, 'role'> {
  icon: IconName
  label: string
  class?: string
}

export const IconButton = ({ icon, label, class: kind = '', children, ...button }: IconButtonProps) => (
  <button type="button" class={`icon-button ${kind}`} aria-label={label} title={label} {...button}>
    <Icon name={icon} />
    {children}
  </button>
)
