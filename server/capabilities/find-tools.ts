import MiniSearch from 'minisearch'
import { z } from 'zod'
import { changeSettings, tickOf } from '../../protocol/settings.ts'
import { searchTerms } from '../tools/search-terms.ts'
import type { Capability, Tool } from '../tools/tool.ts'
import { type Group, type Toolbox, titleOf } from '../tools/toolbox.ts'
import { define } from './define.ts'

const mostFound = 5

/** Lets an agent have thousands of tools while the model is shown only those that the chat needs. */
export const findTools: Capability = {
  tools: [
    define({
      name: 'find_tools',
      description: 'Searches the tools that are off, and switches the best matches on for your next step.',
      class: 'read',
      input: { query: z.string().min(1).max(200).describe('A few words on what the tool should do') },
      usefulWith: (toolbox) => toolbox.groups.some((group) => findableIn(group, toolbox).length > 0),
      run({ query }, { chat, toolbox }) {
        const found = search(toolbox, query)
        // The best goes last: the latest ticked are the first to get a place in a request.
        for (const { group, name } of found.toReversed()) {
          chat.state.settings = changeSettings(chat.state.settings, { type: 'tick', group, tools: [name], on: true })
        }
        return { switched_on: found.map(({ name, description }) => ({ name, description: description.slice(0, 200) })) }
      },
    }),
  ],

  facts({ toolbox }) {
    if (toolbox.offered.length === 0) return []
    return toolbox.groups.flatMap((group) => {
      const name = group.title
        ? [`"${group.title}"`, group.description && `(${group.description})`].filter(Boolean).join(' ')
        : 'the page'
      const findable = findableIn(group, toolbox).length
      if (group.unavailable === 'needs-sign-in') return `The tools of ${name} need the visitor to sign in.`
      if (group.unavailable) return `The tools of ${name} cannot be reached now.`
      if (findable > 0) return `Tools that are off: ${findable} of ${name}. find_tools switches on those that you need.`
      const unticked = group.tools.filter((tool) => isOff(tool, toolbox)).length
      return unticked > 0
        ? `Tools that the visitor switched off: ${unticked} of ${name}. Only they can switch them on.`
        : []
    })
  },
}

function isOff(tool: Tool, toolbox: Toolbox) {
  const decision = toolbox.decide(tool)
  return decision.verdict === 'refuse' ? decision.reason === 'switched-off' : !toolbox.fits(tool)
}

const findableIn = (group: Group, toolbox: Toolbox) =>
  group.tools.filter((tool) => isOff(tool, toolbox) && tickOf(tool, toolbox.settings) !== false)

function search(toolbox: Toolbox, query: string) {
  const index = new MiniSearch({ fields: ['name', 'description', 'group'], ...searchTerms })
  for (const group of toolbox.groups) {
    for (const { name, title, description } of findableIn(group, toolbox)) {
      index.add({
        id: name,
        name: `${titleOf(name)} ${title}`,
        description,
        group: `${group.title ?? ''} ${group.description ?? ''}`,
      })
    }
  }
  const hits = index.search(titleOf(query), { boost: { name: 3 }, fuzzy: (term) => !term.startsWith('~') && 0.15 })
  const worthIt = hits.slice(0, mostFound).filter(({ score }) => score >= (hits[0]?.score ?? 0) / 4)
  return worthIt.flatMap(({ id }) => toolbox.get(id) ?? [])
}
