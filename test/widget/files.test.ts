import { expect } from 'chai'
import { until } from './support/wait.ts'
import { mount } from './support/widget.ts'

function drop({ window, document }, name) {
  const dataTransfer = new window.DataTransfer()
  dataTransfer.items.add(new window.File(['Text'], name))
  document.body.dispatchEvent(new window.DragEvent('drop', { bubbles: true, cancelable: true, dataTransfer }))
}

async function withRefusedFile() {
  const widget = await mount(({ portal, server }) => {
    portal.files = true
    server.problems['bill.pdf'] = 'locked'
    server.add({ kind: 'message', text: 'Hello' })
  })
  await until(() => widget.document.ondrop)
  drop(widget, 'bill.pdf')
  await widget.shows('locked with a password')
  return widget
}

describe('a file that the server refuses', () => {
  it('is shown with the cause while the message is written, and goes when that is sent', async () => {
    const widget = await withRefusedFile()
    drop(widget, 'note.txt')
    await until(() => widget.server.head.attached)
    widget.server.add({ kind: 'reply', state: 'done', text: 'Welcome back' })
    await widget.shows('Welcome back')
    expect(widget.text()).to.include('bill.pdf').and.include('locked')

    await widget.say('Have a look')
    await until(() => !widget.text().includes('bill.pdf'))
    expect(widget.text()).to.include('Have a look').and.not.include('locked')
  })

  it('gives way to another try under the same name', async () => {
    const widget = await withRefusedFile()
    widget.server.problems = {}
    drop(widget, 'bill.pdf')
    await until(() => widget.server.head.attached)
    await widget.find('button', 'Remove bill.pdf')
    expect(widget.text()).not.to.include('locked')
  })

  it('can be removed', async () => {
    const widget = await withRefusedFile()
    await widget.click('Remove bill.pdf')
    await until(() => !widget.text().includes('bill.pdf'))
    expect(widget.server.sent('detach')).to.eql([])
  })
})
