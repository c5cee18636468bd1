import { expect } from 'chai'
import { sleep, until } from './support/wait.ts'
import { mount, tab } from './support/widget.ts'

const onPage = { runsIn: 'page', page: { tab, name: 'shop.move' } }

/** Has a chat, and then loads the frame again with a server that is slow to answer. */
async function returning(arrange, meanwhile) {
  const widget = await mount((widget) => {
    widget.server.add({ kind: 'message', text: 'Where is it?', command: 'c' })
    widget.server.add({ kind: 'reply', state: 'done', text: 'On its way.' })
    arrange?.(widget)
  })
  await widget.shows('On its way.')
  await sleep(200)
  await meanwhile?.(widget)
  const answer = Promise.withResolvers()
  widget.server.delay = answer.promise
  await widget.embed()
  await widget.find('log')
  return { widget, answer: answer.resolve }
}

describe('the remembered transcript', () => {
  it('shows before the server has answered, and then gives way to it', async () => {
    const { widget, answer } = await returning()
    expect(widget.text()).to.include('On its way.')
    widget.server.update(2, { text: 'Delivered.' })
    answer()
    await widget.shows('Delivered.')
    expect(widget.text()).not.to.include('On its way.')
  })

  it('runs no call, shows no card, and marks nothing read', async () => {
    const { widget } = await returning(({ server }) => {
      server.addCall({ state: 'declined' })
      server.addCall({ ...onPage, state: 'ready' })
      server.addCall({ state: 'asking' })
    })
    widget.heard = []
    widget.server.commands = []
    await widget.shows('Declined')
    await sleep(200)
    expect([widget.has('button', 'Approve'), widget.has('button', 'Retry reply')]).to.eql([false, false])
    expect([...widget.told('inspect'), ...widget.told('run'), ...widget.server.commands]).to.eql([])
  })

  const absences = {
    'for an identified visitor': [
      ({ bridge }) => Object.assign(bridge, { identity: () => `x.${btoa('{"sub":"a"}')}.x` }),
    ],
    'after a reset': [
      undefined,
      async (widget) => {
        widget.server.entries = []
        await widget.api.reset()
        await until(() => widget.server.tokens.size === 2)
      },
    ],
    'where only the host could keep it': [
      (widget) => {
        widget.prelude = `indexedDB.open = () => { throw new DOMException('Blocked', 'SecurityError') }`
      },
    ],
  }
  for (const [when, steps] of Object.entries(absences)) {
    it(`is not there ${when}`, async () => {
      const { widget } = await returning(...steps)
      await sleep(200)
      expect(widget.text() + JSON.stringify([...widget.kept])).not.to.include('On its way.')
    })
  }
})
