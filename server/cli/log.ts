import { pino } from 'pino'

/** JSON lines on standard output. */
export const createLog = () =>
  pino({
    base: undefined,
    timestamp: pino.stdTimeFunctions.isoTime,
    formatters: { level: (level) => ({ level }) },
    // An error's other fields can hold a whole row or request, and with it a visitor's words.
    serializers: { err: ({ name, message, code, stack }: NodeJS.ErrnoException) => ({ name, message, code, stack }) },
  })
