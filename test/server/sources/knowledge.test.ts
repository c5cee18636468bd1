import assert from 'node:assert/strict'
import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { test } from 'node:test'
import { Document, Packer, Paragraph } from 'docx'
import { PDFDocument } from 'pdf-lib'
import { call } from '../../support/provider.ts'
import { scratchFolder, startPagehand } from '../../support/server.ts'

/** A chat whose agent knows these files. `search` gives the passages that the model is shown. */
async function knowing(t, files, { source = {}, portal = {} } = {}) {
  const folder = scratchFolder()
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true })
    writeFileSync(join(folder, path), content)
  }
  const sources = { help: { type: 'knowledge', paths: [folder], ...source } }
  const { provider, visit, logs } = await startPagehand(t, { sources, agent: { tools: [{ source: 'help' }] }, portal })
  const tab = await visit()
  async function search(query) {
    provider.play(call('search_knowledge', { query }))
    await tab.say('What do you know?')
    return provider.last().results.at(-1)?.passages
  }
  return { tab, search, notes: logs.map(({ msg }) => msg) }
}

async function pdfWith(text) {
  const pdf = await PDFDocument.create()
  pdf.addPage().drawText(text)
  return pdf.save()
}

const docxWith = (heading, text) =>
  Packer.toBuffer(
    new Document({
      sections: [{ children: [new Paragraph({ text: heading, heading: 'Heading1' }), new Paragraph(text)] }],
    }),
  )

test('every format is searched, and the visitor is shown where a passage came from', async (t) => {
  const files = {
    'shop/returns & more.md': '---\ntitle: "Returns"\ndraft: no\n---\n## Bikes\nWe collect bicycles.<!-- margin -->',
    'warranty.HTML':
      '<title>Warranty &amp; care</title><nav>Menu</nav><h2>Frames</h2><p>Five years.<script>margin</script>',
    'parts.csv': 'Part;Price\nSprocket;12',
    'hours.txt': 'Open on Saturdays.',
    'terms.pdf': await pdfWith('Payment is due on delivery.'),
    'sizes.docx': await docxWith('Size guide', 'Measure your inseam.'),
  }
  const { search, tab } = await knowing(t, files, { source: { baseUrl: 'https://shop.test/help/' } })
  const best = async (query) => Object.values((await search(query))[0]).toSpliced(1, 1)
  assert.deepEqual(await best('collecting a bicycle'), ['Returns', 'Bikes', 'We collect bicycles.'])
  assert.deepEqual(tab.calls[0].citations, [
    { title: 'Returns', url: 'https://shop.test/help/shop/returns%20%26%20more' },
  ])
  assert.deepEqual(await best('frame'), ['Warranty & care', 'Frames', 'Five years.'])
  assert.deepEqual(await best('sprocket'), ['parts', 'Part,Price', 'Sprocket,12'])
  assert.deepEqual(await best('saturday'), ['hours', '', 'Open on Saturdays.'])
  assert.deepEqual(await best('payments'), ['terms', '', 'Payment is due on delivery.'])
  assert.deepEqual(await best('inseam'), ['Size guide', 'Size guide', 'Measure your inseam.'])
  assert.deepEqual(await search('margin menu draft'), [])
})

test("it finds other forms of a word in each of the widget's languages", async (t) => {
  const languages = {
    es: ['Las devoluciones son gratuitas.', 'devolución'],
    fr: ["L'expédition prend deux jours.", 'expeditions'],
    de: ['Die Rückgabefrist beträgt 30 Tage.', 'Rückgabe'],
    pt: ['As garantias duram cinco anos.', 'garantia'],
    ru: ['Цена доставки зависит от веса.', 'цены доставка'],
    ja: ['自転車の返品は三十日以内にお願いします。', '返品できますか'],
    zh: ['车架保修期为五年。', '保修多久'],
    ar: ['يمكنك طلب الاسْتِرْجاع خلال شهر.', 'استرجاع'],
  }
  const { search } = await knowing(
    t,
    Object.fromEntries(Object.entries(languages).map(([name, [text]]) => [`${name}.txt`, text])),
  )
  for (const [name, [, query]] of Object.entries(languages)) assert.equal((await search(query))[0]?.document, name)
})

test('a file as Windows saves it reads as a clean one', async (t) => {
  const clean = '---\ntitle: Café\n---\n# Crème\n\nOne; two.\nThree.\n'
  const { search } = await knowing(t, { 'a.md': clean, 'b.md': `\ufeff${clean.replaceAll('\n', '\r\n')}` })
  assert.deepEqual(
    await search('creme'),
    Array(2).fill({ document: 'Café', heading: 'Crème', text: 'One; two.\nThree.' }),
  )
})

test('a long document is searched to its end, in short passages', async (t) => {
  const { search } = await knowing(t, {
    'long.txt': `${'Nothing of note here. '.repeat(20_000)}The spare key is in the shed.`,
  })
  const [{ text }] = await search('spare key')
  assert.ok(text.length <= 1_500 && text.startsWith('Nothing') && text.endsWith('in the shed.'))
})

test('what cannot be read is skipped with its cause, and what is hidden is left alone', async (t) => {
  const unreadable = {
    'a.doc': 'old',
    'b.docx': 'no archive',
    'c.pdf': await pdfWith(''),
    'd.txt': Buffer.from('caf\xe9', 'latin1'),
  }
  const { search, notes } = await knowing(t, { ...unreadable, 'good.md': 'Fine.', '.drafts/plan.md': 'Secret plan' })
  assert.match(notes.join('\n'), /a\.doc.*DOCX or PDF.*\nb\.docx.*damaged.*\nc\.pdf.*no text.*\nd\.txt.*UTF-8/)
  assert.deepEqual(await search('secret plan'), [])
  await assert.rejects(knowing(t, unreadable), /sources\.help\.paths\.0: It has no Markdown/)
  await assert.rejects(knowing(t, {}, { source: { paths: ['./gone'] } }), /no such folder/)
})

test('it is on under any execution and has no tick, but Off withholds it', async (t) => {
  const { search, tab } = await knowing(t, { 'a.md': 'Bells ring.' }, { portal: { execution: 'local' } })
  assert.deepEqual([(await search('bell')).length, await tab.tools()], [1, []])
  await assert.rejects(tab.do('tick', { group: '@capabilities', on: false }), { code: 'forbidden' })
  await tab.do('choose', { mode: 'off' })
  await search('bell')
  assert.deepEqual(tab.outcomes, ['done', 'not-run: mode'])
})
