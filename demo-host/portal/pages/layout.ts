import { html } from 'hono/html'
import { logo, streetScene } from './drawings.ts'

export type Markup = ReturnType<typeof html>

export interface Page {
  title: string
  section?: (typeof sections)[number]['path']
  /** The order that the page shows, which the browser passes on to the assistant. */
  order?: string
  content: Markup
}

export interface Assistant {
  /** The model's name; absent while the scripted stand-in answers. */
  model?: string
  prompts: { topic: string; prompts: string[] }[]
}

const sections = [
  { path: '/orders', label: 'Orders' },
  { path: '/workshop', label: 'Workshop' },
  { path: '/address', label: 'Address' },
] as const

export const layout = (page: Page, assistant: Assistant, pagehandOrigin: string) => html`<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>${page.title} · Spoke &amp; Quay</title>
    <link rel="icon" href="/icon.svg">
    <link rel="stylesheet" href="/style.css">
    <script async src="${pagehandOrigin}/bridge.js" data-portal="shop" data-color="#17695a"></script>
    <script type="module" src="/assistant.js"></script>
  </head>
  <body data-order="${page.order}">
    <header class="masthead">
      <a class="brand" href="/orders">${logo} Spoke &amp; Quay</a>
      <nav aria-label="Your account">
        ${sections.map(({ path, label }) => html`<a href="${path}" aria-current="${path === page.section ? 'page' : 'false'}">${label}</a>`)}
      </nav>
      <span class="customer">Demo customer</span>
    </header>
    <a class="shortcut" href="#try">${assistant.model ? 'See what to ask the assistant' : 'The assistant is scripted. See what to ask'}</a>
    <div class="columns">
      <main>${page.content}</main>
      ${suggestions(assistant)}
      ${streetScene}
    </div>
  </body>
</html>`

const suggestions = ({ model, prompts }: Assistant) => html`
  <aside id="try" aria-labelledby="try-title">
    <h2 id="try-title">Try the assistant ${!model && html`<span class="badge scripted">Scripted</span>`}</h2>
    <p>${model ? `Answers come from ${model}. Ask anything, or start here.` : 'A script plays the model. The tools, cards and timers are real.'}</p>
    ${prompts.map(
      ({ topic, prompts }) => html`
        <h3>${topic}</h3>
        <ul>${prompts.map((prompt) => html`<li><button type="button" data-prompt>${prompt}</button></li>`)}</ul>`,
    )}
    <form method="post" action="/reset"><button class="link">Reset the shop’s data</button></form>
  </aside>`
