import type { Target } from '../../../protocol/actions.ts'
import type { Action } from '../action.ts'
import { isDisabled } from '../page/roles.ts'
import { isExposed, needVisible, scrollTo } from '../targets/reach.ts'
import { mention } from '../targets/refs.ts'

export const show: Action<Target> = (target, { refs, pointAt }) => {
  const control = refs.resolve(target)
  needVisible(control, target)
  return {
    controls: [control],
    run() {
      scrollTo(control)
      // A disabled control often lets the pointer through, and is still there to be seen.
      if (!isDisabled(control) && !isExposed(control))
        throw new Error(`${mention(target)} is covered by something else.`)
      pointAt(control)
      return `${mention(target)} is in view and highlighted.`
    },
  }
}
