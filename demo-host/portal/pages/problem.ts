import { html } from 'hono/html'
import type { Page } from './layout.ts'

export const problemPage = (message: string): Page => ({
  title: 'That did not work',
  content: html`
    <h1>That did not work</h1>
    <p class="lead">${message}</p>
    <p><a class="button" href="/orders">Back to your orders</a></p>`,
})
