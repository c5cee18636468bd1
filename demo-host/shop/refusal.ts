/** The shop will not do what was asked. The message is meant for the customer. */
export class Refusal extends Error {
  readonly status: 400 | 404 | 409

  constructor(status: Refusal['status'], message: string) {
    super(message)
    this.status = status
  }
}
