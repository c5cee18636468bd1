import type { Portal } from './portal.ts'

/** What a run may do before it pauses: at its start, and again at each Continue. */
export const grant = ({ agent: { config } }: Portal, configVersion: number) => ({
  configVersion,
  stepsLeft: config.stepLimit,
  roundsLeft: config.apiRounds,
  credits: 0,
})
