import { html } from 'hono/html'
import type { Product } from '../../shop/catalogue.ts'

export const logo = html`<svg class="logo" viewBox="0 0 32 32" aria-hidden="true">
  <circle cx="16" cy="16" r="13"/><path d="M16 3v26M4.7 9.5l22.6 13M4.7 22.5l22.6-13"/><circle class="solid" cx="16" cy="16" r="3"/>
</svg>`

const pads = html`<rect class="tint" x="9" y="14" width="30" height="7" rx="3.5"/><rect class="tint" x="9" y="27" width="30" height="7" rx="3.5"/><path d="M24 14V9M24 34v5"/>`

const shapes = {
  bike: html`<circle class="tint" cx="12" cy="30" r="7.5"/><circle class="tint" cx="36" cy="30" r="7.5"/><path d="M12 30l7-11h13.5L23 30H12M23 30l-5.5-15M15 15h5.5M36 30l-5-17h4"/>`,
  helmet: html`<path class="tint" d="M8 27c0-9 7-15 16-15s15 6 15 13l3 3H10z"/><path d="M17 28l6 9 7-9M16 21l3-4M23 21l2-5M30 22l1-4"/>`,
  lock: html`<path d="M15 31V18a9 9 0 0 1 18 0v13"/><rect class="tint" x="10" y="31" width="28" height="8" rx="3"/><path d="M23 35h2"/>`,
  lights: html`<path class="tint" d="M29 15H19a9 9 0 0 0 0 18h10z"/><path d="M24 15v18M34 18l5-3M34 24h6M34 30l5 3"/>`,
  pannier: html`<path class="tint" d="M11 15h26l-2 22a3 3 0 0 1-3 2H16a3 3 0 0 1-3-2z"/><path d="M19 15v-2a5 4 0 0 1 10 0v2M12 24h24M19 22v6M29 22v6"/>`,
  tyre: html`<circle class="tint" cx="24" cy="24" r="16"/><circle cx="24" cy="24" r="11.5"/><path d="M24 13v22M14.5 18.5l19 11M14.5 29.5l19-11"/>`,
  tube: html`<circle class="tint" cx="24" cy="24" r="15"/><circle cx="24" cy="24" r="11"/><path d="M24 35v-7"/>`,
  chain: html`<rect class="tint" x="6" y="18" width="16" height="12" rx="6"/><rect class="tint" x="26" y="18" width="16" height="12" rx="6"/><path d="M16 24h16"/>`,
  saddle: html`<path class="tint" d="M8 19c0-4 5-5 10-3s12 3 19 3c5 0 5 5 0 5-8 0-12 3-20 3-6 0-9-3-9-8z"/><path d="M21 27l3 12"/>`,
  rimPads: pads,
  discPads: pads,
} satisfies Record<Product, unknown>

export const picture = (product: Product) =>
  html`<svg class="picture" viewBox="0 0 48 48" aria-hidden="true">${shapes[product]}</svg>`

const windows = (columns: number[], rows: number[]) =>
  rows.flatMap((y) => columns.map((x) => html`<rect class="window" x="${x}" y="${y}" width="14" height="24" rx="2"/>`))

/** Fills the corner that the chat covers when it is open. */
export const streetScene = html`<svg class="street" viewBox="0 0 380 420" aria-hidden="true">
  <circle class="sun" cx="300" cy="62" r="34"/>
  <path class="house" d="M22 330V140h12v-18h12v-18h12V88h20v16h12v18h12v18h12v190z"/>
  <path class="house warm" d="M114 330V104c20-2 24-18 24-36a22 22 0 0 1 44 0c0 18 4 34 24 36v226z"/>
  <path class="house" d="M206 330V156l40-52 40 52v174z"/>
  <path class="house warm" d="M286 330V168h-4v-10h82v10h-4v162z"/>
  ${windows([37, 61, 85], [156, 198, 240])}${windows([129, 153, 177], [122, 164, 206, 248])}
  ${windows([222, 256], [168, 210, 252])}${windows([300, 332], [184, 226, 268])}${windows([153], [72])}
  <path class="ground" d="M4 330h372M4 372h372"/>
  <g class="bicycle">
    <circle cx="128" cy="330" r="40"/><circle cx="256" cy="330" r="40"/>
    <path class="frame" d="M128 330l38-62h72l-54 62h-56M184 330l-23-78M256 330l-25-86"/>
    <path d="M149 250h24M231 244c0-9-8-10-20-8M184 330l9 15h8"/><circle cx="184" cy="330" r="7"/>
  </g>
  <path class="ground" d="M50 392h50M130 404h74M236 392h60"/>
</svg>`
