import { hidden, publicText } from './public-text.ts'

const marked = ':is([data-pagehand*=mask], [data-pagehand*=ignore])'
/** In characters. A shorter text, such as a count, is in the title by chance. */
const shortestEcho = 4

/** A title often repeats a name or a heading that the page keeps from the agent. */
export function publicTitle() {
  if (document.querySelector('title')?.closest(marked)) return hidden
  const echoes = [...document.querySelectorAll(`${marked}, ${marked} :is(h1, h2)`)]
    .map(({ textContent }) => textContent.replace(/\s+/g, ' ').trim())
    .filter(({ length }) => length >= shortestEcho)
    .sort((one, other) => other.length - one.length)
  return publicText(echoes.reduce((title, echo) => title.replaceAll(echo, hidden), document.title.replace(/\s/g, ' ')))
}
