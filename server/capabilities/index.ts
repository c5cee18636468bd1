import type { AgentConfig } from '../config/schema.ts'
import type { Capability } from '../tools/tool.ts'
import { clock } from './clock.ts'
import { findTools } from './find-tools.ts'
import { questions } from './questions.ts'
import { supportHours } from './support-hours.ts'
import { timers } from './timers.ts'

export const capabilitiesOf = (agent: AgentConfig): Capability[] =>
  [
    clock,
    findTools,
    agent.questions && questions,
    agent.timers && timers(agent.timers === true ? { mute: false } : agent.timers),
    agent.supportHours && supportHours(agent.supportHours),
  ].filter((capability) => !!capability)
