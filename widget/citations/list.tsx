import type { Citation } from '../../protocol/chat.ts'
import './list.css'

/** The documents that a search found, and that the reply below it draws on. */
export const Citations = ({ citations }: { citations: Citation[] }) => (
  <ul class="citations">
    {citations.map(({ title, url }) => (
      <li key={url ?? title} dir="auto">
        {url ? (
          <a href={url} target="_blank" rel="noreferrer">
            {title}
          </a>
        ) : (
          title
        )}
      </li>
    ))}
  </ul>
)
