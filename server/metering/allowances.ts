import type { Limits } from '../config/limits.ts'
import type { Allowance } from '../store/counters.ts'

/** Whose use is counted. An identified visitor has no address here: the site vouches for each one. */
export interface Spender {
  project: string
  portal: string
  visitor: string
  address?: string
}

export interface PortalAllowance extends Allowance {
  setting: keyof Limits
}

const minuteMs = 60_000
const dayMs = 86_400_000

/** In UTC, as `2027-03-02`. */
export const dayOf = (time: number) => new Date(time).toISOString().slice(0, 10)

function allowances(
  { project, portal }: Omit<Spender, 'visitor'>,
  limits: Limits,
  periodMs: number,
  whose: Partial<Record<keyof Limits, string>>,
) {
  const day = periodMs === dayMs ? [dayOf(Date.now())] : []
  return (Object.entries(whose) as [keyof Limits, string?][]).flatMap(([setting, who]): PortalAllowance[] =>
    who ? [{ setting, key: [setting, project, portal, who, ...day], limit: limits[setting], periodMs }] : [],
  )
}

export const messagesOf = (who: Spender, limits: Limits) =>
  allowances(who, limits, minuteMs, { messagesPerMinute: who.visitor, addressMessagesPerMinute: who.address })

export const creditsOf = (who: Spender, limits: Limits) =>
  allowances(who, limits, dayMs, {
    visitorCreditsPerDay: who.visitor,
    addressCreditsPerDay: who.address,
    creditsPerDay: 'all',
  })

export const newChatsOf = (who: Omit<Spender, 'visitor'>, limits: Limits) =>
  allowances(who, limits, 60 * minuteMs, { addressChatsPerHour: who.address })

/** In kilobytes of commands, since any of them can be stored. */
export function storageOf({ project, portal, visitor, address }: Spender, limits: Limits): PortalAllowance {
  const setting = 'addressMegabytesPerDay'
  const key = [setting, project, portal, address ?? visitor, dayOf(Date.now())]
  return { setting, key, limit: Math.min(limits[setting] * 1_000, 2_000_000_000), periodMs: dayMs }
}
