import type { Call } from '../../protocol/chat.ts'
import { Card } from '../approvals/card.tsx'
import type { Session } from '../state/session.ts'
import { CallRow } from './row.tsx'

export { announcementOf } from './words.ts'

/** One use of a tool: a card while it waits for the visitor, and a row before and after. */
export const CallView = (props: { call: Call; session: Session; covered: boolean }) =>
  props.call.state === 'asking' ? <Card {...props} /> : <CallRow call={props.call} />
