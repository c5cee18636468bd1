export const modes = ['off', 'read-only', 'ask', 'auto'] as const
export type Mode = (typeof modes)[number]

/** Whose tools count: the sources', the page's, or both. */
export const executions = ['server', 'local', 'hybrid'] as const
export type Execution = (typeof executions)[number]

/** What the visitor has chosen for one chat. */
export interface Settings {
  mode: Mode
  execution: Execution
  /** By group. A tool's own tick wins over `all`, and the newest tick stands last. */
  ticks: Record<string, { all?: boolean; tools: Record<string, boolean> }>
  /** Tools that no longer ask in this chat. */
  allowed: string[]
  /** Personal data is replaced by placeholders before the model sees it. */
  masks?: boolean
}

export type SettingsChange =
  | { type: 'choose'; mode?: Mode; execution?: Execution; masks?: boolean }
  /** Without `tools`, the whole group. */
  | { type: 'tick'; group: string; tools?: string[]; on: boolean }
  | { type: 'disallow'; tool: string }

export function changeSettings(settings: Settings, change: SettingsChange): Settings {
  switch (change.type) {
    case 'choose': {
      const { mode = settings.mode, execution = settings.execution, masks = settings.masks } = change
      return { ...settings, mode, execution, masks }
    }
    case 'disallow':
      return { ...settings, allowed: settings.allowed.filter((name) => name !== change.tool) }
    case 'tick': {
      const { group, tools, on } = change
      const { [group]: _, ...others } = settings.ticks
      if (!tools) return { ...settings, ticks: { ...others, [group]: { all: on, tools: {} } } }
      const before = own(settings.ticks, group)
      const ticked = new Map(Object.entries(before?.tools ?? {}))
      for (const name of tools) {
        ticked.delete(name)
        ticked.set(name, on)
      }
      return { ...settings, ticks: { ...others, [group]: { ...before, tools: Object.fromEntries(ticked) } } }
    }
  }
}

interface Tickable {
  name: string
  group: string
  startsOn: boolean
}

/** The tick that was set for a tool or its group; undefined while the tool is as it started. */
export function tickOf({ name, group }: Tickable, settings: Settings): boolean | undefined {
  const ticks = own(settings.ticks, group)
  return ticks && (own(ticks.tools, name) ?? ticks.all)
}

export const isOn = (tool: Tickable, settings: Settings) => tickOf(tool, settings) ?? tool.startsOn

/** A lookup by a name from outside, which may well be `constructor`. */
export const own = <T>(record: Record<string, T>, key: string) => (Object.hasOwn(record, key) ? record[key] : undefined)
