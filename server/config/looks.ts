import { z } from 'zod'
import { origin } from './values.ts'

/** A portal's settings for what the visitor sees and reads. */
export const looks = {
  imageOrigins: z.array(origin).default([]),
}
