/** All that a sheet can hold, in one chunk: they share much of their code, and all of their texts. */
import './sheets.css'
import { ChatList } from './chats/list.tsx'
import type { Visitor } from './state/visitor.ts'
import { TimerList } from './timers/list.tsx'
import { ToolsPanel } from './tools/panel.tsx'
import type { SheetName } from './ui/sheet.tsx'

export function SheetBody({ name, visitor, onChosen }: { name: SheetName; visitor: Visitor; onChosen(): void }) {
  const session = visitor.session.value
  switch (name) {
    case 'chats':
      return <ChatList visitor={visitor} onChosen={onChosen} />
    case 'tools':
      return <ToolsPanel visitor={visitor} />
    case 'timers':
      return <TimerList key={session} session={session} />
  }
}
