import { randomUUID } from 'node:crypto'
import pg from 'pg'

export const postgresUrl = process.env.TEST_DATABASE_URL

export async function query(url, text, values = []) {
  const client = new pg.Client(url)
  await client.connect()
  return client.query(text, values).finally(() => client.end())
}

/** The environment for a store of a test's own: a new PostgreSQL database if the tests run on that, or else nothing. */
export async function databaseEnv() {
  if (!postgresUrl) return {}
  const name = `test_${randomUUID().replaceAll('-', '')}`
  await query(postgresUrl, `create database ${name}`)
  return { DATABASE_URL: new URL(name, postgresUrl).href, PAGEHAND_SECRET: 'a-key-that-only-the-tests-use-0123456789' }
}
