/** The entry of bridge.js, the classic script. */
import { start } from './loader/start.ts'

const { src, dataset } = document.currentScript as HTMLScriptElement

// Routers that swap pages run a page's scripts again.
if (!window.pagehand || Array.isArray(window.pagehand)) {
  start({ portal: '', server: new URL('.', src).href, ...dataset, debug: 'debug' in dataset })
}
