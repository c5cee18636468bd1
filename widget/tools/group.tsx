import { useId, useState } from 'preact/hooks'
import type { ToolGroup, ToolListing } from '../../protocol/http.ts'
import { actionGroup, decide, pageGroup } from '../../protocol/policy.ts'
import { isOn, type Settings, type SettingsChange } from '../../protocol/settings.ts'
import { isTextKey, t } from '../locales/text.ts'

/** About how many rows the panel draws at first, however many tools there are, and how many more on request. */
const rowsAtOnce = 50

interface Controls {
  settings: Settings
  change(change: SettingsChange): void
}

interface GroupProps extends Controls {
  group: ToolGroup
  /** Those of its tools that the search found. */
  tools: ToolListing[]
  groupCount: number
}

export function Group({ group, tools, groupCount, settings, change }: GroupProps) {
  const [more, setMore] = useState(0)
  const shown = tools.slice(0, Math.ceil(rowsAtOnce / groupCount) + more)
  const tickable = tools.filter(({ rule }) => rule !== 'never')
  const on = tickable.filter((tool) => isOn(tool, settings)).length
  const title =
    group.key === pageGroup
      ? t('tools.page')
      : group.key === actionGroup
        ? t('tools.actions')
        : (group.title ?? group.key)

  // What keeps every tool of the group from running is said once, at its head.
  const obstacles = new Set(tools.map((tool) => obstacleTo(tool, settings)))
  const common = obstacles.size > 1 ? undefined : ([...obstacles][0] ?? group.unavailable)

  function tickAll() {
    const names = tools === group.tools ? undefined : tickable.map(({ name }) => name)
    change({ type: 'tick', group: group.key, tools: names, on: on < tickable.length })
  }

  return (
    <section class="group" aria-label={title}>
      <div class="group-head">
        <label>
          <input
            type="checkbox"
            checked={on > 0 && on === tickable.length}
            indeterminate={on > 0 && on < tickable.length}
            disabled={tickable.length === 0}
            onChange={tickAll}
          />
          <bdi>{title}</bdi>
        </label>
        {tools.length > 0 && <small>{t('tools.group.count', { on, all: tools.length })}</small>}
        {common && <small class="obstacle">{t(`cause.${common}`)}</small>}
      </div>
      <ul>
        {shown.map((tool) => (
          <Tool key={tool.name} tool={tool} explained={Boolean(common)} settings={settings} change={change} />
        ))}
      </ul>
      {shown.length < tools.length && (
        <button type="button" class="link" onClick={() => setMore(more + rowsAtOnce)}>
          {t('tools.more', { count: Math.min(rowsAtOnce, tools.length - shown.length) })}
        </button>
      )}
    </section>
  )
}

function Tool({ tool, explained, settings, change }: Controls & { tool: ToolListing; explained: boolean }) {
  const id = useId()
  const { name, group, rule } = tool
  const { title, description } = group === actionGroup ? actionListing(tool) : tool
  const on = rule !== 'never' && isOn(tool, settings)
  const obstacle = obstacleTo(tool, settings)

  return (
    <li class="tool">
      <label>
        <input
          type="checkbox"
          checked={on}
          disabled={rule === 'never'}
          aria-describedby={id}
          onChange={() => change({ type: 'tick', group, tools: [name], on: !on })}
        />
        <bdi>{title}</bdi>
      </label>
      <div id={id}>
        <small class="description" dir="auto" title={description}>
          {description}
        </small>
        <span class={`tag ${tool.class}`}>{t(`class.${tool.class}`)}</span>{' '}
        {ifTicked(tool, settings).verdict === 'ask' && <span class="tag">{t('tools.asks')}</span>}
        {obstacle && !explained && <small class="obstacle">{t(`cause.${obstacle}`)}</small>}
        {settings.allowed.includes(name) && (
          <small>
            {t('tools.allowed')}{' '}
            <button
              type="button"
              class="link"
              aria-label={t('tools.disallow.named', { title })}
              onClick={() => change({ type: 'disallow', tool: name })}
            >
              {t('tools.disallow')}
            </button>
          </small>
        )}
      </div>
    </li>
  )
}

/** A website action's own words are for the model. */
function actionListing({ name, title, description }: ToolListing) {
  const [titleKey, hintKey] = [`action.${name}`, `action.${name}.hint`]
  return isTextKey(titleKey) && isTextKey(hintKey)
    ? { title: t(titleKey), description: t(hintKey) }
    : { title, description }
}

const ifTicked = (tool: ToolListing, settings: Settings) =>
  decide({ ...tool, startsOn: true }, { ...settings, ticks: {} })

/** Why a tick would not be enough. */
function obstacleTo(tool: ToolListing, settings: Settings) {
  const decision = ifTicked(tool, settings)
  return decision.verdict === 'refuse' ? decision.reason : undefined
}
