/** The built product on real component libraries. What counts is the state that each app ends up with. */
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { startSite } from '../../e2e/support.ts'
import { act, fill, readPage } from '../../e2e/website-actions.ts'
import { bundle } from './bundle.ts'

const stops = ['Delft', 'Utrecht']
const lists = { Town: 'Gouda', Depot: 'Utrecht', Stops: stops }
const toggles = { Gift: true, Express: true, Bike: true }
const listed = { town: 'Gouda', depot: 'Utrecht', stops }
const finished = { gift: true, express: true, by: 'Bike', tab: 'Work', saved: true }

const libraries = {
  mui: ['react.jsx', { Name: 'Ann', ...lists, ...toggles, Tip: 5 }, { name: 'Ann', ...listed, tip: 5, ...finished }],
  radix: ['react.jsx', { Town: 'Gouda', ...toggles }, { town: 'Gouda', ...finished }],
  'react-select': ['react.jsx', lists, listed],
  'element-plus': [
    'vue.js',
    { Name: 'Ann', ...lists, Tip: 5, Day: '2027-03-14', ...toggles },
    { name: 'Ann', ...listed, tip: 5, day: '2027-03-14', ...finished },
  ],
}

for (const [library, [file, values, state]] of Object.entries(libraries)) {
  test(library, async (t) => {
    const { provider, openTab } = await startSite(t, {
      html: () => '<main style="width: 600px"></main>',
      portal: { websiteActions: true },
    })
    const { page, chat } = await openTab(`/${library}`)
    await page.evaluate(await bundle(`libraries/${file}`))
    const changes = [
      fill(values),
      ...(state.saved ? [act('click', 'Work'), act('press', 'Save'), act('press', 'Yes')] : []),
    ]
    provider.play(readPage, ...changes, 'Finished.')

    await chat.open()
    await chat.say('Fill this in')
    try {
      for (const _ of changes) await chat.press('Approve')
      await chat.sees('Finished.')
    } finally {
      if (process.env.VERBOSE) console.log(...provider.last().results)
    }
    assert.deepEqual(
      provider.last().results.filter(({ status }) => status),
      [],
    )
    assert.deepEqual(JSON.parse(await page.evaluate(() => JSON.stringify(window.state))), state)
  })
}
