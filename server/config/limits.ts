import { z } from 'zod'

const count = z.int().min(1).max(1_000_000_000)

/** Two settings give all the others their defaults, so that raising one is not undone by another. */
export const portalLimits = z
  .strictObject({
    messagesPerMinute: count.default(20),
    creditsPerDay: count.default(5_000),
    visitorCreditsPerDay: count.optional(),
    addressCreditsPerDay: count.optional(),
    addressMessagesPerMinute: count.optional(),
    addressChatsPerHour: count.optional(),
    addressRequestsPerMinute: count.optional(),
    addressStreams: count.optional(),
    addressMegabytesPerDay: count.optional(),
  })
  .transform(({ messagesPerMinute: messages, creditsPerDay: credits, ...set }) => ({
    messagesPerMinute: messages,
    creditsPerDay: credits,
    visitorCreditsPerDay: set.visitorCreditsPerDay ?? Math.max(250, Math.ceil(credits / 20)),
    addressCreditsPerDay: set.addressCreditsPerDay ?? Math.max(1_000, Math.ceil(credits / 5)),
    addressMessagesPerMinute: set.addressMessagesPerMinute ?? messages * 3,
    addressChatsPerHour: set.addressChatsPerHour ?? Math.max(600, messages * 30),
    addressRequestsPerMinute: set.addressRequestsPerMinute ?? Math.max(6_000, messages * 300),
    addressStreams: set.addressStreams ?? Math.max(500, messages * 25),
    addressMegabytesPerDay: set.addressMegabytesPerDay ?? Math.max(300, messages * 15),
  }))
  .prefault({})
export type Limits = z.infer<typeof portalLimits>
