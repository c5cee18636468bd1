/** Keeps text from a visitor or a tool from being read as markdown. */
export const plain = (text: string) => text.replace(/\s+/g, ' ').replace(/[\\`*_[\]<>|~&]/g, '\\$&')

export const bold = (text: string) => `**${plain(text).trim()}**`

export const list = (items: string[]) => items.map((item) => `- ${item}`).join('\n')

export const table = (head: string[], rows: string[][]) =>
  [head, head.map(() => '---'), ...rows].map((cells) => `| ${cells.map(plain).join(' | ')} |`).join('\n')

export const paragraphs = (...texts: (string | false | undefined)[]) => texts.filter(Boolean).join('\n\n')
