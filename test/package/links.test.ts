import assert from 'node:assert/strict'
import { existsSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { test } from 'node:test'
import { pages, root, tokensOf } from './pages.ts'

/** As GitHub makes them: a heading that comes again is numbered. */
function anchorsOf(page) {
  const slugs = tokensOf(page, 'heading').map(({ text }) =>
    text
      .toLowerCase()
      .replace(/[^\p{L}\p{N}_ -]/gu, '')
      .replaceAll(' ', '-'),
  )
  return slugs.map((slug, index) => {
    const earlier = slugs.slice(0, index).filter((other) => other === slug).length
    return earlier ? `${slug}-${earlier}` : slug
  })
}

function resolves({ page, href }) {
  const [path, anchor] = decodeURI(href).split('#')
  const target = path ? join(dirname(page), path) : page
  return existsSync(join(root, target)) && (!anchor || anchorsOf(target).includes(anchor))
}

test('every relative link and anchor in the docs resolves', () => {
  const links = pages.flatMap((page) => tokensOf(page, 'link', 'image')).filter(({ href }) => !URL.canParse(href))
  assert.ok(links.length > 0)
  assert.deepEqual(
    links.filter((link) => !resolves(link)).map(({ page, href }) => `${page}: ${href}`),
    [],
  )
})
