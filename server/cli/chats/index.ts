import { OwnerError } from '../../config/file.ts'
import { withStore } from '../data.ts'
import type { Options } from '../options.ts'
import { asJson, plain, print, printLines } from '../output.ts'
import { type Filter, findChats, readChats } from './finding.ts'
import { listed, transcriptOf, whole } from './forms.ts'

export const list = (options: Options, filter: Filter & { json?: boolean }) =>
  withStore(options, async ({ db }) => {
    const rows = await Array.fromAsync(readChats(db, await findChats(db, filter), { onlyOpening: true }), listed)
    print(rows, filter.json, 'No chat matches.')
  })

export const show = (options: Options, id: string, json?: boolean) =>
  withStore(options, async ({ db }) => {
    const [chat] = await Array.fromAsync(readChats(db, [id]), whole)
    if (!chat) throw new OwnerError(`There is no chat ${plain(id)}. "pagehand chats list" gives their ids.`)
    console.log(json ? asJson(chat, 2) : transcriptOf(chat))
  })

/** One chat a line, as JSON. */
export const exportAll = (options: Options, filter: Filter) =>
  withStore(options, async ({ db }) => {
    async function* lines() {
      for await (const chat of readChats(db, await findChats(db, filter))) yield asJson(whole(chat))
    }
    await printLines(lines())
  })
