import type { Tool } from '../shell.ts'

/** What a call needs of a tool. */
export interface Runnable {
  listing: Pick<Tool['listing'], 'name' | 'class'>
  definition: Pick<Tool['definition'], 'inputSchema' | 'describe' | 'execute'>
  /** A website action, which the page cannot take away, and which answers in plain text. */
  isAction?: boolean
}

/** The server has checked the JSON Schema. A Standard Schema adds its defaults, transforms and refinements. */
export async function parseInput({ definition }: Runnable, input: unknown) {
  const result = (await definition.inputSchema?.['~standard']?.validate?.(input)) ?? { value: input }
  if (result.issues) throw new Error(result.issues.map((issue) => issue.message).join('; '))
  return result.value
}
