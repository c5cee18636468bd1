import { Command, InvalidArgumentError, Option } from 'commander'
import { z } from 'zod'
import manifest from '../../package.json' with { type: 'json' }
import { OwnerError } from '../config/file.ts'
import { providers } from '../config/schema.ts'

import type { Options } from './options.ts'

/** Each command loads its own code, so that none waits for the others'. */
export async function main(argv: string[]) {
  const program = new Command('pagehand')
    .description(manifest.description)
    .version(manifest.version)
    .option('--config <file>', 'the configuration', 'pagehand.yaml')
    .option('--data <folder>', 'where chats are stored (default: .pagehand beside the configuration)')
    .option('--port <number>', 'the port to listen on', wholeNumber(65_535), 4000)
    .option('--host [address]', 'the address to listen on; alone, all addresses', '127.0.0.1')
    .option('--trust-proxy <addresses>', 'the proxies whose X-Forwarded-For counts, separated by commas', (list) =>
      list.split(',').map((item) => item.trim()),
    )
    .configureHelp({ showGlobalOptions: true })

  const options = (): Options => {
    const given = program.opts<Omit<Options, 'host'> & { host: string | true }>()
    return { ...given, host: given.host === true ? '0.0.0.0' : given.host }
  }

  program
    .command('init')
    .description('write a configuration to start from')
    .addOption(new Option('--provider <name>', 'default: the one whose key is in the environment').choices(providers))
    .option('--model <name>', "the model's name at that provider")
    .option('--base-url <url>', "the address of the model's server; without --provider, an OpenAI-compatible one")
    .action(async (choices) => (await import('./init.ts')).init(options(), choices))
  program
    .command('check')
    .description("name every fault in the configuration, and list each agent's tools")
    .option('--json', 'as JSON')
    .action(async ({ json }) => (await import('./check.ts')).check(options(), json))
  program
    .command('call')
    .description("run one of a portal's server tools, and print what the model would read")
    .argument('<tool>')
    .argument('[arguments]', 'as one JSON object', '{}')
    .option('--portal <key>', 'default: the first that has the tool')
    .option('--visitor <claims>', "an id, or a JSON object of a signed-in visitor's claims")
    .option('--yes', 'run a tool that is not of class read')
    .action(async (tool, input, choices) => (await import('./call.ts')).call(options(), tool, input, choices))
  program
    .command('dev')
    .description('serve with a page to try the chat on, and take up the configuration on each save')
    .action(async () => (await import('./dev.ts')).dev(options()))
  program
    .command('serve')
    .description('run the server')
    .action(async () => (await import('./serve.ts')).serve(options()))

  const publishing = () => import('./publish.ts')
  program
    .command('publish')
    .description('check the configuration, show what changes, and have running servers use it')
    .option('--dry-run', 'only show what would change')
    .action(async (choices) => (await publishing()).publish(options(), choices))
  program
    .command('rollback')
    .description('bring an earlier version back')
    .argument('[version]', 'default: the last one that differs from the latest', wholeNumber(2 ** 31 - 1))
    .action(async (version) => (await publishing()).rollback(options(), version))
  program
    .command('versions')
    .description('list the published versions')
    .option('--json', 'as JSON')
    .action(async ({ json }) => (await publishing()).versions(options(), json))
  program
    .command('schema')
    .description("print the configuration's JSON Schema, for editors")
    .action(async () => console.log(JSON.stringify((await import('./editor-schema.ts')).editorSchema())))

  const reading = () => import('./chats/index.ts')
  const chats = program.command('chats').description('read chats, with their calls, approvals and timers')
  const filtered = (name: string, description: string) =>
    chats
      .command(name)
      .description(description)
      .option('--project <key>', 'only that project')
      .option('--portal <key>', 'only that portal')
      .option('--visitor <name>', "a signed-in visitor's id, or a name as it is listed")
      .option('--since <day>', 'as 2027-03-02, in UTC', readDay)
      .option('--until <day>', 'that day included', readDay)
  filtered('list', 'list chats, latest first')
    .option('--limit <number>', 'how many', wholeNumber(10_000_000), 100)
    .option('--json', 'as JSON')
    .action(async (filter) => (await reading()).list(options(), filter))
  chats
    .command('show <id>')
    .description('print one chat')
    .option('--json', 'as JSON')
    .action(async (id, { json }) => (await reading()).show(options(), id, json))
  filtered('export', 'print whole chats, one line of JSON each').action(async (filter) =>
    (await reading()).exportAll(options(), filter),
  )

  const report = (name: string, description: string) =>
    program
      .command(name)
      .description(description)
      .option('--since <day>', 'as 2027-03-02, in UTC (default: 30 days ago)', readDay)
      .option('--project <key>', 'only that project')
      .option('--portal <key>', 'only that portal')
      .option('--json', 'as JSON')
  report('usage', 'report replies, credits and tokens by day, portal and agent').action(async (filter) =>
    (await import('./reports.ts')).usage(options(), filter),
  )
  report('audit', 'list tool calls: who, which tool, who approved, and how it ended')
    .option('--limit <number>', 'how many of the latest', wholeNumber(10_000_000), 1_000)
    .action(async (filter) => (await import('./reports.ts')).audit(options(), filter))
  const visitors = () => import('./visitors.ts')
  const blocks = program.command('blocks').description('list and lift the blocks that agents have set')
  blocks
    .command('list')
    .option('--json', 'as JSON')
    .action(async ({ json }) => (await visitors()).listBlocks(options(), json))
  blocks.command('lift <visitor>').action(async (visitor) => (await visitors()).liftBlock(options(), visitor))
  const segments = program.command('segments').description('list and change who is in which segment')
  segments
    .command('list')
    .option('--json', 'as JSON')
    .action(async ({ json }) => (await visitors()).listSegments(options(), json))
  segments
    .command('add <segment> <visitor>')
    .action(async (name, visitor) => (await visitors()).addToSegment(options(), name, visitor))
  segments
    .command('remove <segment> <visitor>')
    .action(async (name, visitor) => (await visitors()).removeFromSegment(options(), name, visitor))
  program
    .command('backup')
    .description('write a whole copy of the SQLite database, also while a server runs')
    .argument('<file>')
    .action(async (file) => (await import('./copies.ts')).backup(options(), file))
  program
    .command('move')
    .description('copy the SQLite store, whole, into the empty PostgreSQL database in DATABASE_URL')
    .action(async () => (await import('./copies.ts')).move(options()))

  try {
    await program.parseAsync(argv)
  } catch (error) {
    console.error(error instanceof OwnerError ? error.message : error)
    process.exit(1)
  }
}

const wholeNumber = (most: number) => (value: string) => {
  if (/^\d+$/.test(value) && Number(value) <= most) return Number(value)
  throw new InvalidArgumentError(`Use a number from 0 to ${most}.`)
}

function readDay(value: string) {
  if (z.iso.date().safeParse(value).success) return value
  throw new InvalidArgumentError('Write a day as year-month-day, such as 2027-03-02.')
}
