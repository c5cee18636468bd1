import { z } from 'zod'
import type { Capability } from '../tools/tool.ts'
import { titleOf } from '../tools/toolbox.ts'
import { define } from './define.ts'

/** `targets` says, by agent, what each is for. */
export const handoff = (targets: Record<string, string>): Capability => ({
  tools: [
    define({
      name: 'hand_off',
      description: `Hands this chat to another agent, who reads it and answers next. Call nothing else with it. ${Object.entries(
        targets,
      )
        .map(([agent, purpose]) => `${agent}: ${purpose}`)
        .join('; ')}`,
      class: 'write',
      input: { agent: z.enum(Object.keys(targets)) },
      run({ agent }, { chat, call }) {
        chat.state.agent = agent
        call.words = titleOf(agent)
        return { handed_to: agent, note: `You are now ${agent}. Go on with the visitor's request.` }
      },
    }),
  ],
})
