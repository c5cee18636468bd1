/** Finds the browsers that tests drive. Run as a script, it installs Chromium if that is missing. */
import { execFileSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { chromium } from 'playwright-core'

const { env } = process

/** Keeps Chromium off the network. Its sandbox cannot start as root. */
export const chromiumArgs = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  ...(isRoot() ? ['--no-sandbox'] : []),
]

export function findChromium(): string {
  const path = lookForChromium()
  if (!path) throw new Error('No Chrome or Chromium was found. Run `npm run browsers`, or set CHROME_PATH.')
  return path
}

export function findFirefox(): string {
  const path = lookForFirefox()
  if (!path) throw new Error('No Firefox was found. Install it, or set FIREFOX_PATH.')
  return path
}

function lookForChromium() {
  return lookFor('CHROME_PATH', [
    ...onPath('chromium', 'google-chrome', 'google-chrome-stable', 'chrome', 'chromium-browser'),
    '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
    '/Applications/Chromium.app/Contents/MacOS/Chromium',
    ...inProgramFolders('Google/Chrome/Application/chrome.exe'),
    chromium.executablePath(),
  ])
}

function lookForFirefox() {
  return lookFor('FIREFOX_PATH', [
    ...onPath('firefox', 'firefox-esr'),
    '/Applications/Firefox.app/Contents/MacOS/firefox',
    ...inProgramFolders('Mozilla Firefox/firefox.exe'),
  ])
}

function lookFor(variable: string, places: string[]) {
  const chosen = env[variable]
  if (chosen && !existsSync(chosen)) throw new Error(`${variable} is ${chosen}, but there is no such file.`)
  return chosen || places.find(existsSync)
}

function onPath(...names: string[]) {
  const folders = env.PATH?.split(delimiter) ?? []
  return names.flatMap((name) => folders.map((folder) => join(folder, name)))
}

function inProgramFolders(file: string) {
  const folders = [env.PROGRAMFILES, env['PROGRAMFILES(X86)'], env.LOCALAPPDATA]
  return folders.flatMap((folder) => (folder ? [join(folder, file)] : []))
}

function isRoot() {
  return process.getuid?.() === 0
}

function run(program: string, ...args: string[]) {
  execFileSync(program, args, { stdio: 'inherit', env: { ...env, DEBIAN_FRONTEND: 'noninteractive' } })
}

function installMissing() {
  if (lookForChromium()) return
  // Ubuntu's packages of these are only pointers to snaps, which do not start in a container.
  const hasPackages = existsSync('/etc/dpkg/origins/debian') && !existsSync('/etc/dpkg/origins/ubuntu')
  if (hasPackages && isRoot()) {
    run('apt-get', 'update')
    run('apt-get', 'install', '--yes', '--no-install-recommends', 'chromium')
  } else {
    const playwright = join(import.meta.dirname, '../../node_modules/playwright-core/cli.js')
    run(process.execPath, playwright, 'install', 'chromium', '--no-shell', ...(isRoot() ? ['--with-deps'] : []))
  }
}

if (import.meta.main) {
  installMissing()
  console.log(`Chromium: ${findChromium()}`)
}
