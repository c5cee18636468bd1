import assert from 'node:assert/strict'
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { createServer } from 'node:net'
import { join } from 'node:path'
import { test } from 'node:test'
import { tempFolder } from './fixtures.ts'

async function holdPorts(t) {
  const hold = async () => {
    const server = createServer().listen(0, '127.0.0.1')
    await once(server, 'listening')
    t.after(() => server.close())
    return { number: server.address().port, free: () => once(server.close(), 'close') }
  }
  return { PORT: await hold(), PAGEHAND_PORT: await hold() }
}

/** Only the given variables, so that a provider key in the shell is never used. */
function start(t, ports) {
  const demo = spawn(process.execPath, [join(import.meta.dirname, '../../demo-host/start.ts')], {
    env: { DEMO_DATA: tempFolder(t), PORT: ports.PORT.number, PAGEHAND_PORT: ports.PAGEHAND_PORT.number },
  })
  t.after(() => demo.kill())
  let output = ''
  const ended = once(demo, 'close').then(([code]) => ({ code, output }))
  const address = new Promise((resolve) => {
    demo.stderr.on('data', (text) => (output += text))
    demo.stdout.on('data', (text) => {
      output += text
      const printed = output.match(/The demo is at (\S+)\n/)
      if (printed) resolve(printed[1])
    })
  })
  return { demo, ended, ready: () => Promise.race([address, ended.then(() => assert.fail(output))]) }
}

for (const [taken, other] of [
  ['PORT', 'PAGEHAND_PORT'],
  ['PAGEHAND_PORT', 'PORT'],
]) {
  test(`a taken ${taken} is named, with the remedy`, async (t) => {
    const ports = await holdPorts(t)
    await ports[other].free()
    assert.deepEqual(await start(t, ports).ended, {
      code: 1,
      output: `Port ${ports[taken].number} is in use. Set ${taken} to a free port and start again.\n`,
    })
  })
}

for (const signal of ['SIGINT', 'SIGTERM']) {
  test(`both servers are ready when the address is printed, and ${signal} stops both`, async (t) => {
    const ports = await holdPorts(t)
    await Promise.all(Object.values(ports).map((port) => port.free()))
    const { demo, ready, ended } = start(t, ports)

    const address = await ready()
    const [, bridge] = (await (await fetch(address)).text()).match(/<script async src="([^"]+)"/)
    assert.notEqual(new URL(bridge).origin, new URL(address).origin)
    assert.equal((await fetch(bridge, { method: 'HEAD' })).status, 200)

    demo.kill(signal)
    assert.equal((await ended).code, 0)
    await assert.rejects(fetch(address))
    await assert.rejects(fetch(bridge))
  })
}
