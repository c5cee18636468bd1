import type { ColumnDefinitionBuilder, Kysely } from 'kysely'
import { type Migration, Migrator } from 'kysely/migration'

const required = (column: ColumnDefinitionBuilder) => column.notNull()
const key = (column: ColumnDefinitionBuilder) => column.primaryKey().notNull()
const belongsTo = (parent: string) => (column: ColumnDefinitionBuilder) =>
  column.notNull().references(`${parent}.id`).onDelete('cascade')

/** Applied in the order of their names. A released migration is never edited. */
const migrations: Record<string, Migration> = {
  '001-chats': {
    async up({ schema }) {
      await schema
        .createTable('config_versions')
        .addColumn('version', 'integer', key)
        .addColumn('sealed', 'text', required)
        .addColumn('note', 'text', required)
        .addColumn('draft_digest', 'text', required)
        .addColumn('noticed_by', 'integer', required)
        .addColumn('used_by', 'integer', required)
        .addColumn('refusal', 'text')
        .addColumn('created_at', 'bigint', required)
        .execute()

      await schema
        .createTable('deliveries')
        .addColumn('id', 'text', key)
        .addColumn('project', 'text', required)
        .addColumn('webhook', 'text', required)
        .addColumn('occurrence', 'text', required)
        .addColumn('attempts', 'integer', required)
        .addColumn('due_at', 'bigint')
        .addColumn('created_at', 'bigint', required)
        .execute()
      await schema.createIndex('deliveries_due').on('deliveries').column('due_at').execute()
      await schema
        .createIndex('deliveries_receiver')
        .on('deliveries')
        .columns(['project', 'webhook', 'due_at'])
        .execute()

      await schema
        .createTable('visitors')
        .addColumn('id', 'text', key)
        .addColumn('project', 'text', required)
        .addColumn('token_hash', 'text')
        .addColumn('subject', 'text')
        .addColumn('claims', 'text')
        .addColumn('blocked_at', 'bigint')
        .addColumn('block_reason', 'text')
        .addColumn('created_at', 'bigint', required)
        .addUniqueConstraint('visitors_token', ['project', 'token_hash'])
        .addUniqueConstraint('visitors_subject', ['project', 'subject'])
        .execute()

      await schema
        .createTable('chats')
        .addColumn('id', 'text', key)
        .addColumn('project', 'text', required)
        .addColumn('portal', 'text', required)
        .addColumn('visitor', 'text', belongsTo('visitors'))
        .addColumn('seq', 'integer', required)
        .addColumn('state', 'text', required)
        .addColumn('due_at', 'bigint')
        .addColumn('lease', 'text')
        .addColumn('lease_until', 'bigint', required)
        .addColumn('created_at', 'bigint', required)
        .addColumn('written_at', 'bigint')
        .addColumn('active_at', 'bigint', required)
        .execute()
      await schema.createIndex('chats_visitor').on('chats').column('visitor').execute()
      await schema.createIndex('chats_due').on('chats').column('due_at').execute()

      await schema
        .createTable('entries')
        .addColumn('chat', 'text', belongsTo('chats'))
        .addColumn('id', 'integer', required)
        .addColumn('seq', 'integer', required)
        .addColumn('open', 'integer', required)
        .addColumn('step', 'integer')
        .addColumn('shown', 'text', required)
        .addColumn('internal', 'text')
        .addPrimaryKeyConstraint('entries_key', ['chat', 'id'])
        .execute()
      for (const column of ['seq', 'open', 'step']) {
        await schema.createIndex(`entries_${column}`).on('entries').columns(['chat', column]).execute()
      }

      await schema
        .createTable('steps')
        .addColumn('chat', 'text', belongsTo('chats'))
        .addColumn('number', 'integer', required)
        .addColumn('run', 'integer', required)
        .addColumn('config_version', 'integer', required)
        .addColumn('agent', 'text', required)
        .addColumn('model', 'text', required)
        .addColumn('note', 'text')
        .addColumn('output', 'text')
        .addColumn('created_at', 'bigint', required)
        .addPrimaryKeyConstraint('steps_key', ['chat', 'number'])
        .execute()
      await schema.createIndex('steps_run').on('steps').columns(['chat', 'run']).execute()

      await schema
        .createTable('commands')
        .addColumn('chat', 'text', belongsTo('chats'))
        .addColumn('id', 'text', required)
        .addColumn('receipt', 'text', required)
        .addPrimaryKeyConstraint('commands_key', ['chat', 'id'])
        .execute()

      await schema
        .createTable('facts')
        .addColumn('visitor', 'text', belongsTo('visitors'))
        .addColumn('kind', 'text', required)
        .addColumn('name', 'text', required)
        .addColumn('value', 'text', required)
        .addColumn('chat', 'text', required)
        .addColumn('set_at', 'bigint', required)
        .addPrimaryKeyConstraint('facts_key', ['visitor', 'kind', 'name'])
        .execute()

      await schema
        .createTable('files')
        .addColumn('chat', 'text', belongsTo('chats'))
        .addColumn('id', 'text', required)
        .addColumn('media_type', 'text')
        .addColumn('content', 'text', required)
        .addPrimaryKeyConstraint('files_key', ['chat', 'id'])
        .execute()

      await schema
        .createTable('counters')
        .addColumn('key', 'text', key)
        .addColumn('count', 'integer', required)
        .addColumn('resets_at', 'bigint', required)
        .execute()

      await schema
        .createTable('usage')
        .addColumn('project', 'text', required)
        .addColumn('portal', 'text', required)
        .addColumn('agent', 'text', required)
        .addColumn('chat', 'text', required)
        .addColumn('day', 'text', required)
        .addColumn('step', 'integer', required)
        .addColumn('replies', 'integer', required)
        .addColumn('credits', 'integer', required)
        .addColumn('input_tokens', 'integer', required)
        .addColumn('output_tokens', 'integer', required)
        .execute()
      await schema.createIndex('usage_day').on('usage').column('day').execute()

      await schema
        .createTable('audit')
        .addColumn('project', 'text', required)
        .addColumn('portal', 'text', required)
        .addColumn('visitor', 'text', required)
        .addColumn('chat', 'text', required)
        .addColumn('tool', 'text', required)
        .addColumn('class', 'text', required)
        .addColumn('approved_by', 'text')
        .addColumn('state', 'text', required)
        .addColumn('cause', 'text')
        .addColumn('call', 'integer', required)
        .addColumn('asked_at', 'bigint', required)
        .addColumn('at', 'bigint', required)
        .addPrimaryKeyConstraint('audit_key', ['chat', 'call', 'asked_at'])
        .execute()
      await schema.createIndex('audit_at').on('audit').column('at').execute()

      await schema
        .createTable('pages')
        .addColumn('id', 'text', key)
        .addColumn('chat', 'text', belongsTo('chats'))
        .addColumn('tab', 'text', required)
        .addColumn('report', 'text', required)
        .addColumn('reported_at', 'bigint', required)
        .addColumn('present_until', 'bigint', required)
        .execute()
      await schema.createIndex('pages_chat').on('pages').column('chat').execute()
    },
  },
}

export async function migrate<Tables>(db: Kysely<Tables>) {
  const { error } = await new Migrator({ db, provider: { getMigrations: async () => migrations } }).migrateToLatest()
  if (error) throw error
}
