import type { AgentConfig } from '../config/schema.ts'
import type { Capability } from '../tools/tool.ts'
import { attachments } from './attachments.ts'
import { blocking } from './blocking.ts'
import { clock } from './clock.ts'
import { findTools } from './find-tools.ts'
import { handoff } from './handoff.ts'
import { memory } from './memory.ts'
import { notify } from './notify.ts'
import { questions } from './questions.ts'
import { segments } from './segments.ts'
import { supportHours } from './support-hours.ts'
import { timers } from './timers.ts'
import { variables } from './variables.ts'

export const capabilitiesOf = (agent: AgentConfig): Capability[] =>
  [
    clock,
    findTools,
    attachments,
    agent.memory && memory,
    Object.keys(agent.variables).length > 0 && variables(agent.variables),
    agent.segments && segments(agent.segments),
    agent.blocking && blocking,
    agent.handoff && handoff(agent.handoff),
    agent.notify && notify(agent.notify),
    agent.questions && questions,
    agent.timers && timers(agent.timers === true ? { mute: false } : agent.timers),
    agent.supportHours && supportHours(agent.supportHours),
  ].filter((capability) => !!capability)
