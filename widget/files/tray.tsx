import { type Signal, useComputed, useSignal, useSignalEffect } from '@preact/signals'
import { useEffect } from 'preact/hooks'
import { t } from '../locales/text.ts'
import type { Session } from '../state/session.ts'
import { focusChat } from '../ui/focus.ts'
import { IconButton } from '../ui/icon.tsx'
import './tray.css'
import { type Trouble, upload } from './upload.ts'

interface TrayProps {
  session: Session
  /** Files that are yet to be uploaded. The first is on its way. */
  picked: Signal<File[]>
}

/** The files that will go with the next message, those on their way, and until then those that could not be used. */
export function Tray({ session, picked }: TrayProps) {
  const progress = useSignal(0)
  const refused = useSignal<{ file: File; trouble: Trouble }[]>([])
  const [next] = picked.value

  const drop = (file: File) => {
    picked.value = picked.value.filter((other) => other !== file)
  }

  const dismiss = ({ name }: File) => {
    refused.value = refused.value.filter(({ file }) => file.name !== name)
  }

  const lastMessage = useComputed(() => session.chat.entries.value.findLast(({ kind }) => kind === 'message')?.id)
  useSignalEffect(() => {
    if (lastMessage.value) refused.value = []
  })

  // biome-ignore lint/correctness/useExhaustiveDependencies: one upload for each file that comes to the front
  useEffect(() => {
    if (!next) return
    const cancelling = new AbortController()
    progress.value = 0
    dismiss(next)
    void upload(next, session, cancelling.signal, (share) => {
      progress.value = share
    }).then((trouble) => {
      if (trouble) refused.value = [...refused.value, { file: next, trouble }]
      drop(next)
    })
    return () => cancelling.abort()
  }, [next])

  return (
    <ul class="tray" aria-live="polite">
      {session.chat.head.value?.attached?.map(({ id, name }) => (
        <Row key={id} name={name} onRemove={() => session.act({ type: 'detach', file: id })} />
      ))}
      {picked.value.map((file) => (
        <Row key={file} name={file.name} onRemove={() => drop(file)} progress={file === next ? progress.value : 0} />
      ))}
      {refused.value.map(({ file, trouble }) => (
        <Row key={file} name={file.name} trouble={trouble} onRemove={() => dismiss(file)} />
      ))}
    </ul>
  )
}

interface RowProps {
  name: string
  progress?: number
  trouble?: Trouble
  onRemove(): unknown
}

function Row({ name, progress, trouble, onRemove }: RowProps) {
  function remove() {
    onRemove()
    focusChat()
  }

  return (
    <li class={trouble && 'refused'}>
      <bdi>{name}</bdi>
      <IconButton icon="close" label={t('file.remove', { name })} onClick={remove} />
      {/* Once it has all been sent, the server is reading it, for a time that is not known. */}
      {progress !== undefined && <progress aria-label={name} {...(progress < 1 && { value: progress })} />}
      {trouble && <p>{t(trouble)}</p>}
    </li>
  )
}
