import type { MarkedToken, Token, Tokens } from 'marked'
import { type ComponentChild, h } from 'preact'
import { decodeEntities } from './entities.ts'
import { Link } from './link.tsx'
import { skippable } from './shelves.tsx'

export const isBlock = ({ type }: Token) => type !== 'space' && type !== 'def' && type !== 'checkbox'

export const blockNodes = (tokens: Token[]) =>
  (tokens as MarkedToken[]).filter(isBlock).map((token) => blockNode(token))

/** The blocks directly inside a list, an item or a quotation. */
export function blocksIn(token: MarkedToken) {
  if (token.type === 'list') return [...token.items]
  return token.type === 'list_item' || token.type === 'blockquote'
    ? (token.tokens as MarkedToken[]).filter(isBlock)
    : []
}

/** What a block is a sequence of: other blocks, a table's rows, lines of code, or inline text. */
export function partsOf(token: MarkedToken): ComponentChild[] {
  switch (token.type) {
    case 'list':
    case 'list_item':
    case 'blockquote':
      return blockNodes(blocksIn(token))
    case 'table':
      return token.rows.map((cells) => skippable(tableRow('td', cells)))
    case 'code':
      // A box for each line, so that a new line does not have the browser lay out the others again.
      return token.text.split('\n').map((line) => h('span', null, `${line}\n`))
    default:
      return 'tokens' in token ? inlineNodes(token.tokens) : []
  }
}

export const blockNode = (token: MarkedToken, parts = partsOf(token)) => skippable(blockElement(token, parts))

function blockElement(token: MarkedToken, parts: ComponentChild[]): ComponentChild {
  switch (token.type) {
    case 'heading':
      // Below the widget's own heading.
      return h(`h${Math.min(token.depth + 1, 6)}`, null, parts)
    case 'list':
      return token.ordered ? <ol start={Number(token.start)}>{parts}</ol> : <ul>{parts}</ul>
    case 'list_item':
      // Tight and loose lists look alike, so a late blank line does not shift the items above it.
      return (
        <li class={token.task ? 'task' : undefined}>
          {token.task && <input type="checkbox" checked={token.checked} disabled aria-label={token.text} />}
          {parts}
        </li>
      )
    case 'table':
      return (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
        <div class="table" tabIndex={0}>
          <table>
            <thead>{tableRow('th', token.header)}</thead>
            <tbody>{parts}</tbody>
          </table>
        </div>
      )
    case 'code':
      return (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
        <pre dir="ltr" tabIndex={0}>
          <code>{parts}</code>
        </pre>
      )
    case 'blockquote':
      return <blockquote>{parts}</blockquote>
    case 'hr':
      return <hr />
    default:
      return <p>{parts}</p>
  }
}

const tableRow = (tag: 'th' | 'td', cells: Tokens.TableCell[]) => (
  <tr>{cells.map(({ align, tokens }) => h(tag, { class: align ?? undefined }, inlineNodes(tokens)))}</tr>
)

const inlineNodes = (tokens: Token[] = [], inLink = false) =>
  (tokens as MarkedToken[]).map((token) => inlineNode(token, inLink))

function inlineNode(token: MarkedToken, inLink: boolean): ComponentChild {
  switch (token.type) {
    case 'strong':
    case 'em':
    case 'del':
      return h(token.type, null, inlineNodes(token.tokens, inLink))
    case 'codespan':
      return <code>{token.text}</code>
    case 'br':
      return <br />
    case 'escape':
      return token.text
    case 'checkbox':
      return null
    case 'image':
    case 'link': {
      const label = token.text ? inlineNodes(token.tokens, true) : decodeEntities(token.href)
      return <Link token={token} label={label} inLink={inLink} />
    }
    default:
      // From `raw`, because `text` has had its numeric entities decoded already.
      return decodeEntities(token.raw)
  }
}
