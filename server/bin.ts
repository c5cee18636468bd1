#!/usr/bin/env node
// Nothing is imported until the version is known: an older Node would fail on the imports, and not say why.
const [major = 0, minor = 0] = process.versions.node.split('.').map(Number)

if (major > 22 || (major === 22 && minor >= 16)) {
  const { main } = await import('./cli/main.ts')
  await main(process.argv)
} else {
  console.error(`Pagehand needs Node 22.16 or later, and this is ${process.versions.node}.`)
  console.error('Upgrade Node, or add one to this project alone: npm install node@24')
  process.exitCode = 1
}

export {}
