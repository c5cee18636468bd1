/** Sizes that the browser and the server both keep to. Texts are counted in UTF-16 units. */
export const limits = {
  message: 16_000,
  /** A reason for declining, an answer to a question, or a card's words. */
  note: 2_000,
  /** A tool's result; a longer one is cut, and says so. */
  result: 24_000,
  /** One call's arguments, as JSON. */
  arguments: 64_000,
  /** In bytes. */
  file: 10_000_000,
  filesInMessage: 5,
  filesInChat: 20,
  pageTools: 2_000,
  /** One page tool's description. */
  description: 4_000,
  /** One page tool's schema, as JSON. */
  schema: 32_000,
  /** What `setContext` was given, as JSON. */
  context: 8_000,
  url: 2_000,
  title: 200,
  /** A command's body, in bytes. */
  command: 2_000_000,
  /** Levels of nesting in a command. */
  depth: 64,
} as const
