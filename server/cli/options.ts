/** What every command takes. */
export interface Options {
  config: string
  data?: string
  port: number
  host: string
  trustProxy?: string[]
}
