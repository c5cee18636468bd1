/** Turns for the mock model, which takes its refs from what it has been told, as a real one must. */
import { call } from '../support/provider.ts'

export const readPage = call('read_page')

/** The control of that name that the model heard of last. */
export function targetIn({ results }, name) {
  const controls = [...results.join('\n').matchAll(/\[(\d+)\] \w+ "(.*?)"/g)]
  return {
    ref: Number(controls.findLast((control) => control[2].toLowerCase() === name.toLowerCase())?.[1] ?? 0),
    name,
  }
}

export const act =
  (action, name) =>
  ({ request }) =>
    call(action, targetIn(request, name))

export const fill =
  (values) =>
  ({ request }) =>
    call('fill_form', {
      fields: Object.entries(values).map(([name, value]) => ({ ...targetIn(request, name), value })),
    })
