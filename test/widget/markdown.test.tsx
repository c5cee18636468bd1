import { expect } from 'chai'
import fc from 'fast-check'
import { Lexer } from 'marked'
import { options, render } from 'preact'
import { imageOrigins, pageAddress } from '../../widget/markdown/addresses.ts'
import { Markdown } from '../../widget/markdown/markdown.tsx'
import { loadSplitter } from '../../widget/markdown/stream.ts'

function show(text, writing = false, root = document.createElement('div')) {
  render(<Markdown text={text} writing={writing} />, root)
  return root
}

/** Yields the same element after each piece. */
function* stream(text, sizes = [1]) {
  const root = document.createElement('div')
  for (let length = 0, piece = 0; length < text.length; piece++) {
    length += sizes[piece % sizes.length]
    yield show(text.slice(0, length), true, root)
  }
}

/** Blind to the order of attributes and to where text nodes are cut. */
function shape(root) {
  const copy = root.cloneNode(true)
  copy.normalize()
  const of = (node) =>
    node.data ?? [
      node.localName,
      [...node.attributes].map((a) => `${a.name}=${a.value}`).sort(),
      [...node.childNodes].map(of),
    ]
  return JSON.stringify(of(copy))
}

const repeat = (count, line) => Array.from({ length: count }, (_, index) => line(index)).join('')
const sentence = (i) => `Sentence ${i} has **bold words**, \`some code\` and my_var. `
const long = {
  blocks: (n) => repeat(n, (i) => `## Part ${i}\n\nSome **bold** words.\n\n`),
  paragraph: (n) => `Before.\n\n${repeat(n, sentence)}End.`,
  'Japanese paragraph': (n) => repeat(n, () => 'ご注文の商品は、本日**発送**しました。到着までお待ちください。'),
  list: (n) => `Steps:\n\n${repeat(n, (i) => `${i + 3}. Step with [a link](https://example.com/${i})\n`)}`,
  table: (n) => `| Item | Price |\n|---|--:|\n${repeat(n, (i) => `| Bell number ${i} of many | **${i}** |\n`)}`,
  code: (n) => `\`\`\`js\n${repeat(n, (i) => `const value${i} = items[${i}] * 2\n\n`)}\`\`\`\n`,
  'paragraph with a pipe': (n) => `Either | or. ${repeat(n, sentence)}End.`,
  quotation: (n) => `${repeat(n, (i) => `> ${sentence(i)}\n>\n`)}> End.`,
  'quoted paragraph': (n) => `> ${repeat(n, sentence)}End.`,
  'list item': (n) => `- First\n- ${repeat(n, sentence)}End.\n- Last`,
  'nested list': (n) => `9. Plan\n${repeat(n, (i) => `   - ${sentence(i)}End.\n`)}10. Act`,
  'code in a quoted list': (n) =>
    `> - Run:\n>   \`\`\`\n${repeat(n, (i) => `>     const value${i} = items[${i}] * 2\n`)}>   \`\`\`\n`,
}

// Ahead of the others, which load that code.
describe('the first long block', () => {
  it('is shown whole before the code that splits it has come, and after', async () => {
    const root = show(long.list(30), true)
    expect(root.querySelectorAll('li')).to.have.length(30)
    await loadSplitter()
    for (const count of [31, 32, 60]) show(long.list(count), true, root)
    expect(shape(root)).to.equal(shape(show(long.list(60))))
  })
})

describe('markdown', () => {
  before(loadSplitter)

  afterEach(() => {
    pageAddress.value = undefined
    imageOrigins.clear()
  })

  it('reads a relative link against the host page', () => {
    pageAddress.value = 'https://shop.test/orders/1'
    const root = show(
      '[a](/help) [b](2?tab=x) [c](javascript:alert(1)) [d](<java&#9;script:alert(1)>) [e]() [f](blob:x)',
    )
    const links = [...root.querySelectorAll('a')].map((link) => link.href)
    expect(links).to.eql(['https://shop.test/help', 'https://shop.test/orders/2?tab=x'])
  })

  it('shows an image only from an origin that the owner allowed, and only once its address is whole', () => {
    imageOrigins.add(location.origin)
    pageAddress.value = location.href
    const others = `![b](http://${location.host}@127.0.0.1:1/b.png) ![c](//127.0.0.1:1/c.png) ![d](data:image/png,x)`
    const seen = new Set()
    for (const root of stream(`![A &amp; B](/a.png) ${others}\n\n`)) {
      for (const { alt, src } of root.querySelectorAll('img')) seen.add(`${alt} ${src}`)
    }
    expect([...seen]).to.eql([`A & B ${location.origin}/a.png`])
  })

  it('renders what GitHub does', () => {
    const root = show('# Hi\n\n- [x] *a*\n- ~~b~~\n\n> `c`\n\n| d |\n|:-:|\n| my_var_name arr[0] |\n\n```\n<e>\n```')
    const texts = ['h2', 'li em', 'li del', 'blockquote code', 'th', 'td.center', 'pre'].map(
      (selector) => root.querySelector(selector).textContent,
    )
    expect(texts).to.eql(['Hi', 'a', 'b', 'c', 'd', 'my_var_name arr[0]', '<e>\n'])
    expect(root.querySelector('input').checked).to.equal(true)
  })

  it('leaves HTML as text', () => {
    const html = '<img src=x onerror=alert(1)> <script>alert(1)</script>'
    expect(show(html).querySelectorAll('img, script')).to.have.length(0)
    expect(show(html).textContent).to.equal(html)
  })

  it('links only to safe schemes, and shows images as links', () => {
    const root = show(
      '[a](javascript:alert(1)) [b](&#106;avascript:alert(1)) [c](data:text/html,x) [d](//x.test) ' +
        '[e](https://x.test/a_(b)?c&amp;d) ![f](https://x.test/f.png) me@x.test',
    )
    const links = [...root.querySelectorAll('a')].map((link) => link.getAttribute('href'))
    expect(links).to.eql(['https://x.test/a_(b)?c&d', 'https://x.test/f.png', 'mailto:me@x.test'])
    expect(root.textContent).to.equal('a b c d e f me@x.test')
    expect(root.querySelector('img')).to.equal(null)
  })

  it('decodes entities once, and not in code', () => {
    expect(show('&copy; &#38;lt; &amp;amp; &notes; `&amp;`').textContent).to.equal('© &lt; &amp; &notes; &amp;')
  })

  it('shows the first word at once', () => {
    expect(show('Hel', true).textContent).to.equal('Hel')
  })

  it('flashes no marker, whichever character the text has reached', () => {
    const text =
      '## Title\n\nSome **bold and _nested_ words**, *one*, ~~gone~~, `a b` &copy; [**go** on](https://x.test "T") ![pic](https://x.test/p).\n\n' +
      '- [ ] task\n- item\n\n---\n\nTable:\n| a | b |\n|---|---|\n| **c** | d |\n\n```js\nlet x\n```\n'
    for (const root of stream(text)) expect(root.textContent).not.to.match(/[#*_~`&[\]|(-]|http/)
  })

  it('makes a link clickable only when it is whole', () => {
    const address = `https://example.com/${'a'.repeat(180)}`
    const seen = new Set()
    for (const root of stream(`| Page |\n|---|\n| [Manual](${address}) |\n`)) {
      expect(root.textContent).not.to.include('http')
      seen.add(root.querySelector('a')?.href)
    }
    for (const root of stream(`See ${address} now.\n\n`)) seen.add(root.querySelector('a')?.href)
    expect([...seen]).to.eql([undefined, address])
  })

  it('starts again when the text is replaced', () => {
    const root = show('First try.\n\nMore of it', true)
    expect(show('Second try, which is longer still', true, root).textContent).to.equal(
      'Second try, which is longer still',
    )
  })

  it('ends as if it had come whole, however it was split', function () {
    this.timeout(120_000)
    const fragment = fc.constantFrom(
      ...['\n', '\n', '\n\n', '\n\n', '\r\n', ' ', '  ', '    ', '\t', 'word', 'two words ', 'é😀', '1', '\\', '&amp;'],
      ...[
        '# ',
        '#',
        '- ',
        '* ',
        '1. ',
        '2) ',
        '- [ ] ',
        '> ',
        '---',
        '===',
        '```',
        '```js\n',
        '~~~',
        '<div>',
        '</div>',
      ],
      ...[
        '*',
        '**',
        '_',
        '~~',
        '`',
        '[',
        ']',
        '[a](https://x.test)',
        'https://x.test',
        '[r]',
        '\n[r]: https://r.test\n',
      ],
      ...['|', '| a | b |\n', '|---|---|\n', ...Object.values(long).map((make) => make(14))],
    )
    const texts = fc.array(fragment, { maxLength: 24, size: 'max' }).map((fragments) => fragments.join(''))
    const splits = fc.array(fc.oneof(fc.integer({ min: 1, max: 5 }), fc.integer({ min: 1, max: 120 })), {
      minLength: 1,
    })
    const property = fc.property(texts, splits, (text, sizes) => {
      const root = [...stream(text, sizes)].at(-1)
      expect(shape(show(text, false, root))).to.equal(shape(show(text)))
    })
    fc.assert(property, { seed: 20270102, numRuns: 300, examples: [['a\n<div>b\n---', [1]]] })
  })

  for (const [kind, make] of Object.entries(long)) {
    it(`shows all of a long ${kind} before it ends, and keeps what it has drawn`, () => {
      const text = make(60)
      let early = null
      let root = null
      for (root of stream(text, [7, 31, 2])) {
        if (root.textContent.length > 600) early ??= root.querySelector('strong, a, span')
      }
      expect(shape(root)).to.equal(shape(show(text)))
      expect(root.contains(early)).to.equal(true)
    })

    it(`lexes a long ${kind} in proportion to its length`, () => {
      expect(lexedPerCharacter(make(800))).to.be.below(1.3 * lexedPerCharacter(make(200)))
    })
  }

  it('does not compare settled blocks again', () => {
    expect(comparedPerCharacter(long.blocks(800))).to.be.below(2 * comparedPerCharacter(long.blocks(200)))
  })

  it('gives up on a marker that stays open', () => {
    const make = (n) => `Say *maybe. ${repeat(n, sentence)}End.`
    expect(shape([...stream(make(60), [31])].at(-1))).to.equal(shape(show(make(60))))
    expect(lexedPerCharacter(make(800))).to.be.below(1.3 * lexedPerCharacter(make(200)))
  })
})

function lexedPerCharacter(text) {
  const { blockTokens, inlineTokens } = Lexer.prototype
  let lexed = 0
  const counted = (method) =>
    function (source, ...rest) {
      lexed += source.length
      return method.call(this, source, ...rest)
    }
  Object.assign(Lexer.prototype, { blockTokens: counted(blockTokens), inlineTokens: counted(inlineTokens) })
  try {
    show(text, false, [...stream(text, [97])].at(-1))
  } finally {
    Object.assign(Lexer.prototype, { blockTokens, inlineTokens })
  }
  return lexed / text.length
}

function comparedPerCharacter(text) {
  const { diffed } = options
  let compared = 0
  options.diffed = (node) => {
    compared++
    diffed?.(node)
  }
  try {
    Array.from(stream(text, [97]))
  } finally {
    options.diffed = diffed
  }
  return compared / text.length
}
