// All that this portal does for its assistant, besides one tag on each page:
//
//   <script async src="https://chat.example.com/bridge.js" data-portal="shop"></script>
//
// In your own project the type comes from 'pagehand/bridge'.
import type { Pagehand } from '../../bridge/index.ts'

const id = { type: 'string', title: 'Order', description: 'The order number', pattern: '^[0-9]+$' }
const oneOrder = { type: 'object', properties: { id }, required: ['id'] }

// Until the script tag has loaded, this is a list of the functions that wait for it.
window.pagehand ||= []
window.pagehand.push((pagehand: Pagehand) => {
  // The portal's backend says who is signed in. The function is asked again when its token expires.
  pagehand.identify(async () => (await fetch('/chat-token')).text())

  // The model learns what "this order" means.
  pagehand.setContext({ openOrder: document.body.dataset.order || null })

  // A `read` tool runs without asking.
  pagehand.registerTool({
    name: 'list_orders',
    title: 'List your orders',
    description: 'Lists all of the customer’s orders, newest first.',
    class: 'read',
    execute: (_, { signal }) => api('/orders', { signal }),
  })

  pagehand.registerTool<{ id: string }>({
    name: 'get_order',
    title: 'Read an order',
    description: 'Gives one order’s items, stage and delivery time.',
    class: 'read',
    inputSchema: oneOrder,
    execute: ({ id }, { signal }) => api(`/orders/${id}`, { signal }),
  })

  // A `write` tool asks first, unless the visitor has chosen Auto. They can correct its arguments on the card.
  pagehand.registerTool<{ id: string; day: string; slot: string }>({
    name: 'change_delivery',
    title: 'Change a delivery',
    description: 'Moves the delivery of an order that has not shipped to one of the seven days after today.',
    class: 'write',
    inputSchema: {
      type: 'object',
      properties: {
        id,
        day: {
          type: 'string',
          title: 'Day',
          enum: ['Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday', 'Sunday'],
        },
        slot: { type: 'string', title: 'Time of day', enum: ['morning', 'afternoon', 'evening'] },
      },
      required: ['id', 'day', 'slot'],
    },
    describe: ({ id, day, slot }) => `Deliver order ${id} on ${day} ${slot}`,
    execute: ({ id, day, slot }, { signal }) => change(`/orders/${id}/delivery`, { day, slot }, signal),
  })

  // A `destructive` tool always asks.
  pagehand.registerTool<{ id: string }>({
    name: 'cancel_order',
    title: 'Cancel an order',
    description: 'Cancels an order that has not shipped, and refunds it.',
    class: 'destructive',
    inputSchema: oneOrder,
    describe: ({ id }) => `Cancel order ${id} and refund it`,
    execute: ({ id }, { signal }) => change(`/orders/${id}/cancel`, {}, signal),
  })

  // A tool that runs on the server can change what the page shows, too.
  pagehand.on('call', ({ tool, state }) => {
    if (tool === 'book_workshop_slot' && state === 'done') void refresh()
  })

  for (const button of document.querySelectorAll('[data-prompt]')) {
    button.addEventListener('click', () => pagehand.send(button.textContent))
  }
})

// The rest is the portal's own code. A tool is an ordinary function, and runs with the page's own session.

async function api(path: string, options: RequestInit): Promise<unknown> {
  const response = await fetch(`/api${path}`, { ...options, headers: { 'content-type': 'application/json' } })
  const body = await response.json()
  // The model reads what a tool throws, so it can tell the visitor why.
  if (!response.ok) throw new Error(body.error)
  return body
}

async function change(path: string, body: object, signal: AbortSignal) {
  const order = await api(path, { method: 'POST', body: JSON.stringify(body), signal })
  await refresh()
  return order
}

/** Swaps in the parts of this page that the server now renders differently. */
async function refresh() {
  // The change stands even if the page cannot be fetched, so that must not fail the tool.
  const html = await fetch(location.href)
    .then((response) => response.text())
    .catch(() => '')
  for (const part of new DOMParser().parseFromString(html, 'text/html').querySelectorAll('[data-live]')) {
    const shown = document.getElementById(part.id)
    if (shown?.textContent === part.textContent) continue
    part.classList.add('changed')
    shown?.replaceWith(part)
  }
}
