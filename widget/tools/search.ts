import type { ToolGroup } from '../../protocol/http.ts'

/** Blind to case and accents. */
const fold = (text: string) => text.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase()

/** Finds the tools that mention every word of a query. With no words, each group's `tools` is its own array. */
export function createSearch(groups: ToolGroup[]) {
  const index = groups.map((group) => ({
    group,
    texts: group.tools.map(({ name, title, description }) =>
      fold(`${group.title ?? ''} ${name} ${title} ${description}`),
    ),
  }))

  return (query: string) => {
    const words = fold(query).match(/\S+/g)
    if (!words) return groups.map((group) => ({ group, tools: group.tools }))
    return index
      .map(({ group, texts }) => ({
        group,
        tools: group.tools.filter((_, at) => words.every((word) => texts[at]?.includes(word))),
      }))
      .filter(({ tools }) => tools.length > 0)
  }
}
