import assert from 'node:assert/strict'
import { execFileSync, spawn, spawnSync } from 'node:child_process'
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { setDefaultCACertificates } from 'node:tls'
import { root } from '../support/cli.ts'
import { freePort } from '../support/loopback.ts'
import { heldTurn } from '../support/provider.ts'
import { visit } from '../support/visitor.ts'
import { until } from '../support/wait.ts'
import { deployment } from './support.ts'

// Optional on a developer's machine, and required in CI.
const skip = Boolean(spawnSync('nginx', ['-v']).error) && process.env.CI !== 'true'

test("behind the manual's nginx, a reply streams and a visitor cannot choose their address", { skip }, async (t) => {
  const { start, folder, provider } = await deployment(t, { portal: { limits: { addressMessagesPerMinute: 1 } } })
  const [server, port] = [await start({ args: ['--trust-proxy', '127.0.0.1'] }), await freePort()]
  const certificate = 'req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1'.split(' ')
  execFileSync('openssl', [...certificate, '-keyout', 'tls.key', '-out', 'tls.pem'], { cwd: folder, stdio: 'ignore' })
  setDefaultCACertificates([readFileSync(join(folder, 'tls.pem'), 'utf8')])

  const example = /```nginx\n(.*?)```/s
    .exec(readFileSync(join(root, 'docs/deployment.md'), 'utf8'))[1]
    .replace('127.0.0.1:4000', new URL(server.url).host)
    .replace('listen 443', `listen 127.0.0.1:${port}`)
    .replaceAll('/etc/ssl/chat.example.com', join(folder, 'tls'))
    // Every client here is on loopback, so the address that nginx would see is stood in for.
    .replace('$proxy_add_x_forwarded_for', '"$proxy_add_x_forwarded_for, 192.0.2.1"')
  const paths = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map(
    (kind) => `${kind}_temp_path ${folder}/${kind};`,
  )
  writeFileSync(
    join(folder, 'nginx.conf'),
    `daemon off; pid nginx.pid; events {} http { access_log off; ${paths.join(' ')} ${example} }`,
  )
  const nginx = spawn('nginx', ['-p', folder, '-c', 'nginx.conf', '-e', 'error.log'], { stdio: 'inherit' })
  t.after(() => nginx.kill())
  const url = `https://127.0.0.1:${port}`
  await until(() => fetch(`${url}/healthz`).catch(() => false))

  const turn = heldTurn('The first word')
  provider.play(turn)
  const tab = await visit(t, url)
  await tab.do('send', { text: 'Hi' })
  await tab.until(() => tab.chat.writing?.text === 'The first word')
  turn.finish('.')
  await tab.rests()

  const other = await visit(t, url, { headers: { 'x-forwarded-for': '198.51.100.7' } })
  await assert.rejects(other.say('Hi'), { code: 'too-many' })
})
