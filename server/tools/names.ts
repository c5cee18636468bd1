import { hash } from 'node:crypto'

/** What every provider accepts as a tool's name. */
const legal = /^[A-Za-z][\w-]{0,63}$/

/** The name itself if it is legal. If not, one that is, which depends on nothing but the name. */
export function legalName(name: string) {
  if (legal.test(name)) return name
  const plain = name.replace(/[^\w-]+/g, '_').replace(/^[^A-Za-z]+/, '')
  if (legal.test(plain)) return plain
  return `${plain.slice(0, 55) || 'tool'}_${digest(name)}`
}

/** A legal name that is not taken: the tool's own if possible, then one that says whose it is. */
export function freeName(name: string, owner: string, taken: { has(name: string): boolean }) {
  let free = legalName(name)
  for (let attempt = 0; taken.has(free); attempt++) {
    free = legalName(attempt === 0 ? `${owner}_${name}` : `${owner}_${name}_${digest(name + attempt)}`)
  }
  return free
}

const digest = (text: string) => hash('sha256', text).slice(0, 8)
