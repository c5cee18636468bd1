import { type ReadonlySignal, signal } from '@preact/signals'
import type { ComponentType } from 'preact'
import type { Part } from '../../protocol/texts/index.ts'
import { loadTexts, t } from '../locales/text.ts'

type LazyComponent<Props> = () => ReadonlySignal<ComponentType<Props> | undefined>

/** A component whose code, and those parts of the catalogue, are fetched when `Lazy` first shows it. */
export function lazy<Props>(load: () => Promise<ComponentType<Props>>, ...parts: Part[]): LazyComponent<Props> {
  const loaded = signal<ComponentType<Props>>()
  let started = false

  async function start() {
    started = true
    const [component] = await Promise.all([load(), ...parts.map(loadTexts)]).catch(() => [Unloaded] as const)
    loaded.value = component
  }

  return () => {
    if (!started) void start()
    return loaded
  }
}

export function Lazy<Props extends object>({ component, props }: { component: LazyComponent<Props>; props: Props }) {
  const Component = component().value
  return Component ? <Component {...props} /> : null
}

const Unloaded = () => (
  <p class="notice" role="alert">
    {t('chat.unloaded')}
  </p>
)
