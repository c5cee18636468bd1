import { html } from 'hono/html'
import { type Address, countries } from '../../shop/address.ts'
import type { Page } from './layout.ts'

type Field = keyof Address

interface Form {
  /** What is saved, or what was just posted and refused. */
  values: Partial<Record<Field, unknown>>
  errors?: Partial<Record<Field, string[]>>
  saved?: boolean
}

export function addressPage({ values, errors, saved }: Form): Page {
  const attributes = (name: Field) =>
    html`id="${name}" name="${name}" ${errors?.[name] && html`aria-invalid="true" aria-describedby="${name}-error"`}`
  const error = (name: Field) => errors?.[name] && html`<p class="error" id="${name}-error">${errors[name][0]}</p>`
  const input = (name: Field, label: string, autocomplete: string, width = '') => html`<div class="${width}">
    <label for="${name}">${label}</label>
    <input ${attributes(name)} value="${values[name]}" autocomplete="${autocomplete}" maxlength="80" required>
    ${error(name)}
  </div>`

  return {
    title: 'Delivery address',
    section: '/address',
    content: html`
      <h1>Delivery address</h1>
      <p class="lead">Where our courier brings your orders.</p>
      ${saved && html`<p class="notice" role="status">Your address is saved.</p>`}
      ${errors && html`<p class="notice problem" role="alert">Your address is not saved. Check the marked fields.</p>`}
      <form class="card padded fields" method="post" action="/address">
        ${input('name', 'Full name', 'name')}
        ${input('street', 'Street and number', 'address-line1')}
        ${input('postcode', 'Postcode', 'postal-code', 'half')}
        ${input('city', 'Town or city', 'address-level2', 'half')}
        <div>
          <label for="country">Country</label>
          <select ${attributes('country')} autocomplete="country">
            ${Object.entries(countries).map(([code, { name }]) => html`<option value="${code}" ${code === values.country ? 'selected' : ''}>${name}</option>`)}
          </select>
          ${error('country')}
        </div>
        <div>
          <label for="note">Note for the courier <span class="quiet">(optional)</span></label>
          <textarea ${attributes('note')} rows="2" maxlength="200">${values.note}</textarea>
          ${error('note')}
        </div>
        <label class="tick">
          <input type="checkbox" name="neighbour" ${values.neighbour ? 'checked' : ''}>
          Leave parcels with a neighbour if I am out
        </label>
        <div><button class="button">Save address</button></div>
      </form>`,
  }
}
