import type { ErrorCode } from '../../protocol/http.ts'

/** A request that is turned down. Whatever its transaction had changed is undone. */
export class Refusal extends Error {
  readonly code: ErrorCode
  readonly fields?: string[]
  /** The setting that was in the way. */
  readonly limit?: string

  constructor(code: ErrorCode, message: string, fields?: string[]) {
    super(message)
    this.code = code
    this.fields = fields
  }

  static overLimit(setting: string) {
    const code = setting.endsWith('PerDay') ? 'daily-limit' : 'too-many'
    return Object.assign(new Refusal(code, `The portal's limits.${setting} is reached.`), { limit: setting })
  }
}
