import { Command, InvalidArgumentError, Option } from 'commander'
import manifest from '../../package.json' with { type: 'json' }
import { OwnerError } from '../config/file.ts'
import { providers } from '../config/schema.ts'

export interface Options {
  config: string
  data?: string
  port: number
  host: string
}

/** Each command loads its own code, so that none waits for the others'. */
export async function main(argv: string[]) {
  const program = new Command('pagehand')
    .description(manifest.description)
    .version(manifest.version)
    .option('--config <file>', 'the configuration', 'pagehand.yaml')
    .option('--data <folder>', 'where chats are stored (default: .pagehand beside the configuration)')
    .option('--port <number>', 'the port to listen on', readPort, 4000)
    .option('--host [address]', 'the address to listen on; alone, all addresses', '127.0.0.1')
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
    .option('--base-url <url>', 'the address of an OpenAI-compatible server')
    .action(async (choices) => (await import('./init.ts')).init(options(), choices))
  program
    .command('check')
    .description("name every fault in the configuration, and list each agent's tools")
    .action(async () => (await import('./check.ts')).check(options()))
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

  try {
    await program.parseAsync(argv)
  } catch (error) {
    console.error(error instanceof OwnerError ? error.message : error)
    process.exit(1)
  }
}

function readPort(value: string) {
  if (/^\d+$/.test(value) && Number(value) <= 65_535) return Number(value)
  throw new InvalidArgumentError('Use a number from 0 to 65535.')
}
