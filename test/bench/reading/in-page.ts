/** Runs in the page under test: Pagehand's reader, without the chat around it, and its peer. */
import { PageController } from '@page-agent/page-controller'
import { createReader } from '../../../bridge/actions/reading/reader.ts'
import { createRefs } from '../../../bridge/actions/targets/refs.ts'

const store = new Map()
const refs = createRefs({ get: (key) => store.get(key), set: (key, value) => store.set(key, value) })
const reader = createReader(refs)

function readAll() {
  const outlines = []
  for (let cursor = 'top'; cursor; cursor = /^cursor: (\S+)$/m.exec(outlines.at(-1))?.[1])
    outlines.push(reader.read(cursor))
  return outlines
}

/** Each control's name as the model reads it, by the element that its ref leads to. */
function namesByElement() {
  const controls = readAll()
    .join('\n')
    .matchAll(/(?<!\\)\[(\d+)\] \w+ ("(?:[^"\\]|\\.)*")/g)
  return new Map(
    [...controls].map(([, ref, json]) => {
      const name = JSON.parse(json.replace(/(?<!\\)\\(?=[[:<])/g, ''))
      return [refs.resolve({ ref: Number(ref), name }), name]
    }),
  )
}

const pageAgent = async (viewportExpansion) =>
  (await new PageController({ viewportExpansion }).getBrowserState()).content

Object.assign(window, { bench: { read: () => reader.read(), readAll, namesByElement, pageAgent } })
