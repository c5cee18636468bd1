import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { type Account, catchUp, newAccount } from './account.ts'
import { type Day, dayInShop } from './calendar.ts'

export type Store = ReturnType<typeof openStore>

/** Keeps the account in one JSON file. It is synchronous, so two requests cannot interleave. */
export function openStore(folder: string, now = () => new Date()) {
  const file = join(folder, 'shop.json')
  const today = () => dayInShop(now())

  function save(account: Account) {
    // Renamed into place, so that a crash leaves the old file or the new one.
    writeFileSync(`${file}.new`, JSON.stringify(account, null, 2))
    renameSync(`${file}.new`, file)
  }

  function read() {
    const account: Account = JSON.parse(readFileSync(file, 'utf8'))
    const { asOf } = account
    catchUp(account, today())
    account.appointments = account.appointments.filter(({ date }) => date >= today())
    if (account.asOf !== asOf) save(account)
    return account
  }

  /** Saves nothing if `change` throws. */
  function update<T>(change: (account: Account, today: Day) => T) {
    const account = read()
    const result = change(account, today())
    save({ ...account, asOf: today() })
    return result
  }

  const reset = () => save(newAccount(today()))

  mkdirSync(folder, { recursive: true })
  if (!existsSync(file)) reset()
  try {
    read()
  } catch (cause) {
    throw new Error(`${file} cannot be read. Delete it to start with a fresh shop.`, { cause })
  }
  return { today, read, update, reset }
}
