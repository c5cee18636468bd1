import { Counter, Gauge, Histogram } from 'prom-client'

const counter = <Label extends string>(name: string, help: string, ...labelNames: Label[]) =>
  new Counter({ name: `pagehand_${name}_total`, help, labelNames })

/** This process's own figures. No label holds anything that a visitor, a page or a model chose. */
export const metrics = {
  steps: counter('steps', 'Model turns, by how they ended', 'portal', 'outcome'),
  calls: counter('calls', 'Tool calls, by how they ended', 'portal', 'state'),
  credits: counter('credits', 'Credits used', 'portal'),
  tokens: counter('tokens', 'Tokens that the provider reported', 'portal', 'direction'),
  refusals: counter('refusals', 'Requests turned down or failed', 'code'),
  streams: new Gauge({ name: 'pagehand_streams', help: 'Open event streams' }),
  chatsHeld: new Gauge({ name: 'pagehand_chats_held', help: 'Chats that this node is advancing' }),
  lateness: new Histogram({
    name: 'pagehand_timer_lateness_seconds',
    help: 'From when a timer was due until it fired',
    buckets: [0.25, 0.5, 1, 5, 60, 600],
  }),
}
