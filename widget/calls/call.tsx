import type { Call } from '../../protocol/chat.ts'
import type { Session } from '../state/session.ts'
import { Lazy, lazy } from '../ui/lazy.tsx'
import { CallRow } from './row.tsx'

const card = lazy(async () => (await import('../approvals/card.tsx')).Card, 'controls')

/** One use of a tool: a card while it waits for the visitor, and a row before and after. */
export const CallView = (props: { call: Call; session: Session; covered: boolean }) =>
  props.call.state === 'asking' ? <Lazy component={card} props={props} /> : <CallRow call={props.call} />
