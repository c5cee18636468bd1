import type { Shell } from '../../shell.ts'
import { nativeModal } from '../page/sight.ts'

/**
 * A modal `<dialog>` makes all else inert, the chat too, and only a later one lies above it.
 * So while the agent works in one, the chat stands in a dialog of its own. The site's DOM is left alone.
 */
export function createLift({ stage }: Shell) {
  const dialog = document.createElement('dialog')
  dialog.className = 'lift'
  dialog.role = 'none'
  // A click beside the chat gives the page back.
  dialog.addEventListener('click', ({ target }) => target === dialog && dialog.close())

  return {
    lower: () => dialog.close(),
    raiseIfNeeded() {
      if (dialog.open || !stage.isConnected || !nativeModal()) return
      if (!dialog.isConnected) {
        stage.before(dialog)
        // Any other move reloads the frame, which then finds its way back into the chat.
        if (typeof dialog.moveBefore === 'function') dialog.moveBefore(stage, null)
        else dialog.append(stage)
      }
      dialog.showModal()
    },
  }
}
