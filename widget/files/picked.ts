import { signal } from '@preact/signals'
import { useEffect, useMemo } from 'preact/hooks'
import type { Session } from '../state/session.ts'

/** The list until a first file is picked, and so until the tray's code is needed. */
export const noFiles: File[] = []

/** The files that the visitor has chosen, pasted or dropped for this chat, and that are not uploaded yet. */
export function usePicked(session: Session) {
  const picker = useMemo(() => {
    const picked = signal(noFiles)
    function add(files?: FileList | null) {
      if (session.portal.files && files?.length) picked.value = [...picked.value, ...files]
    }
    function choose() {
      const input = Object.assign(document.createElement('input'), { type: 'file', multiple: true })
      input.onchange = () => add(input.files)
      input.click()
    }
    return { picked, add, choose }
  }, [session])

  useEffect(() => {
    document.ondragover = document.ondrop = (event) => {
      if (!event.dataTransfer?.types.includes('Files')) return
      // Otherwise the browser would leave the site for the file.
      event.preventDefault()
      picker.add(event.dataTransfer.files)
    }
  }, [picker])

  return picker
}
