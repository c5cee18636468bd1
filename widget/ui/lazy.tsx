import { type ReadonlySignal, signal } from '@preact/signals'
import type { ComponentType } from 'preact'
import { t } from '../locales/text.ts'

type LazyComponent<Props> = () => ReadonlySignal<ComponentType<Props> | undefined>

/** A component whose code is fetched when `Lazy` first shows it. */
export function lazy<Props>(load: () => Promise<ComponentType<Props>>): LazyComponent<Props> {
  const loaded = signal<ComponentType<Props>>()
  let started = false

  async function start() {
    started = true
    loaded.value = await load().catch(() => Unloaded)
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
