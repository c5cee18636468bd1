import { helpScenes } from './help.ts'
import { orderScenes } from './orders.ts'
import { parcelScenes } from './parcels.ts'
import { personalScenes } from './personal.ts'
import { reminderScenes } from './reminders.ts'
import { shopScenes } from './shop.ts'
import { websiteScenes } from './website.ts'

const topics = {
  Orders: orderScenes,
  'This site': websiteScenes,
  Shop: [...shopScenes, ...parcelScenes, ...helpScenes],
  Reminders: reminderScenes,
  'About you': personalScenes,
}

/** Where several scenes hear a message, the last one plays: list the general before the particular. */
export const scenes = Object.values(topics).flat()

export const prompts = Object.entries(topics).map(([topic, scenes]) => ({
  topic,
  prompts: scenes.map(({ prompt }) => prompt),
}))
