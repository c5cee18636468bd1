import './empty.css'
import { Icon, type IconName } from './icon.tsx'

/** Stands where there is nothing yet, and says what to do. */
export const Empty = ({ icon, title, hint }: { icon: IconName; title: string; hint: string }) => (
  <div class="empty">
    <Icon name={icon} />
    <h2>{title}</h2>
    <p>{hint}</p>
  </div>
)
