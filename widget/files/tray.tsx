import { type Signal, useSignal } from '@preact/signals'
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

/** The files that will go with the next message, those on their way, and those that could not be used. */
export function Tray({ session, picked }: TrayProps) {
  const progress = useSignal(0)
  const refused = useSignal<{ file: File; trouble: Trouble }[]>([])
  const [next] = picked.value

  const drop = (file: File) => {
    picked.value = picked.value.filter((other) => other !== file)
  }

  // biome-ignore lint/correctness/useExhaustiveDependencies: one upload for each file that comes to the front
  useEffect(() => {
    if (!next) return
    const cancelling = new AbortController()
    progress.value = 0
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
        <Row
          key={file}
          name={file.name}
          trouble={trouble}
          onRemove={() => (refused.value = refused.value.filter((other) => other.file !== file))}
        />
      ))}
    </ul>
  )
}

function Row({
  name,
  progress,
  trouble,
  onRemove,
}: {
  name: string
  progress?: number
  trouble?: Trouble
  onRemove(): unknown
}) {
  function remove() {
    onRemove()
    focusChat()
  }

  return (
    <li>
      <bdi>{name}</bdi>
      <IconButton icon="close" label={t('file.remove', { name })} onClick={remove} />
      {/* Once it has all been sent, the server is reading it, for a time that is not known. */}
      {progress !== undefined && <progress aria-label={name} {...(progress < 1 && { value: progress })} />}
      {trouble && <p>{t(trouble)}</p>}
    </li>
  )
}
