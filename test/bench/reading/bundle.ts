import { join } from 'node:path'
import { build } from 'vite'

/** A file of this folder with all that it imports, as one script for a page. */
export async function bundle(file: string) {
  const [{ output }] = await build({
    configFile: false,
    logLevel: 'error',
    root: import.meta.dirname,
    define: { 'process.env.NODE_ENV': '"production"' },
    oxc: { jsx: { runtime: 'automatic', importSource: 'react' } },
    build: { write: false, lib: { entry: join(import.meta.dirname, file), formats: ['iife'], name: 'bundle' } },
  })
  return output[0].code
}
