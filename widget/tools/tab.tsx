import { useEffect, useMemo, useState } from 'preact/hooks'
import type { ToolGroup } from '../../protocol/http.ts'
import { decide } from '../../protocol/policy.ts'
import { t } from '../locales/text.ts'
import type { Session } from '../state/session.ts'
import { Empty } from '../ui/empty.tsx'
import { Choice } from './choice.tsx'
import { Group } from './group.tsx'
import '../ui/field.css'
import { createSearch } from './search.ts'
import { useSettings } from './settings.ts'

export function ToolsTab({ session }: { session: Session }) {
  const { settings, change } = useSettings(session)
  const groups = useToolGroups(session)
  const [query, setQuery] = useState('')
  const search = useMemo(() => createSearch(groups ?? []), [groups])
  const found = useMemo(() => search(query), [search, query])
  if (!settings) return <small>{t('tools.loading')}</small>

  const { modes, executions } = session.portal
  const count = groups
    ?.flatMap(({ tools }) => tools)
    .filter((tool) => decide(tool, settings).verdict !== 'refuse').length
  return (
    <>
      <Choice name="mode" options={modes} value={settings.mode} onChange={(mode) => change({ type: 'choose', mode })} />
      <Choice
        name="execution"
        options={executions}
        value={settings.execution}
        onChange={(execution) => change({ type: 'choose', execution })}
      />
      <p class="tools-count" role="status">
        {count === undefined ? t('tools.loading') : t('tools.count', { count })}
      </p>
      {groups?.length === 0 && <Empty icon="wrench" title={t('tools.empty')} hint={t('tools.empty.hint')} />}
      {groups && groups.length > 0 && (
        <>
          <input
            type="search"
            class="field"
            dir="auto"
            aria-label={t('tools.search')}
            placeholder={t('tools.search')}
            value={query}
            onInput={({ currentTarget }) => setQuery(currentTarget.value)}
          />
          {found.length === 0 && <Empty icon="wrench" title={t('tools.unmatched')} hint={t('tools.unmatched.hint')} />}
          {found.map(({ group, tools }) => (
            <Group
              key={group.key}
              group={group}
              tools={tools}
              groupCount={found.length}
              settings={settings}
              change={change}
            />
          ))}
        </>
      )}
    </>
  )
}

/** Fetched again whenever the page's tools may have changed. */
function useToolGroups({ api, chat, tab, commands, refusal }: Session) {
  const [groups, setGroups] = useState<ToolGroup[]>()
  const pageReports = commands.pageReports.value

  // biome-ignore lint/correctness/useExhaustiveDependencies: a new report is the reason to fetch
  useEffect(() => {
    let wanted = true
    const answer = chat.id.then((id) => api.request<ToolGroup[]>(`/chats/${id}/tools?tab=${tab}`))
    void answer.then(({ value, refused }) => {
      if (!wanted) return
      if (refused) refusal.value = refused.code
      else setGroups(value.filter(({ tools, unavailable }) => tools.length > 0 || unavailable))
    })
    return () => {
      wanted = false
    }
  }, [api, chat, tab, refusal, pageReports])

  return groups
}
