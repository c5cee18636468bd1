import { localTime } from '../chats/local-time.ts'
import type { Capability } from '../tools/tool.ts'
import { define } from './define.ts'

export const clock: Capability = {
  tools: [
    define({
      name: 'get_current_time',
      description: "The date and time now, in the visitor's time zone.",
      class: 'read',
      input: {},
      run: (_, { chat: { now, state } }) => ({ time: localTime(now, state.timeZone), time_zone: state.timeZone }),
    }),
  ],
}
