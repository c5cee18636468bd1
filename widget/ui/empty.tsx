import { t } from '../locales/text.ts'
import { Icon, type IconName } from './icon.tsx'

/** Stands where there is nothing yet, and says what to do. */
export const Empty = ({
  icon,
  text,
}: {
  icon: IconName
  text: `${'chat' | 'timers' | 'tools'}.empty` | 'tools.unmatched'
}) => (
  <div class="empty">
    <Icon name={icon} />
    <h2>{t(text)}</h2>
    <p>{t(`${text}.hint`)}</p>
  </div>
)
