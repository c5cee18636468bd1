import { Lexer, type MarkedToken, Tokenizer } from 'marked'

/** Knows no HTML, so tags stay text and no block's meaning depends on a tag in an earlier one. */
class TextTokenizer extends Tokenizer {
  linksBareAddresses = true

  override html = () => undefined
  override tag = () => undefined
  override url(source: string) {
    return this.linksBareAddresses ? super.url(source) : undefined
  }
}

function createLexer(linksBareAddresses = true) {
  const tokenizer = new TextTokenizer()
  tokenizer.linksBareAddresses = linksBareAddresses
  return new Lexer({ gfm: true, breaks: true, tokenizer })
}

// With no extensions, marked makes only its own kinds of token.
export const lex = (source: string) => createLexer().lex(source) as MarkedToken[]

/** Only the block structure, which is far cheaper: the inline tokens are left empty. */
export const lexBlocks = (source: string) => createLexer().blockTokens(source) as MarkedToken[]

/** Inline text that may end in the middle of an address, which must not be a link yet. */
export const lexUnfinishedInline = (source: string) => createLexer(false).inlineTokens(source) as MarkedToken[]

/** Lexes text that is still being written, and lets `finish` lex the run of inline text at its very end. */
export function lexUnfinished(source: string, finish: (run: string) => MarkedToken[]) {
  const lexer = createLexer()
  lexer.blockTokens(source, lexer.tokens)
  const run = lexer.inlineQueue.findLast(({ src }) => src)
  const lastLine = run?.src.slice(run.src.lastIndexOf('\n') + 1).trim() ?? ''
  if (run && !source.endsWith('\n\n') && source.trimEnd().endsWith(lastLine)) {
    run.tokens.push(...finish(run.src))
    run.src = ''
  }
  return lexer.lex('') as MarkedToken[]
}
