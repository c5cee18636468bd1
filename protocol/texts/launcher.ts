/** All that a visitor reads outside the frame. */
export interface Texts {
  openText: string
  frameText: string
  /** `{count}` stands for the number. */
  unreadText: string
  unavailableText: string
}
