import { useMemo } from 'preact/hooks'
import './markdown.css'
import { MarkdownStream } from './stream.ts'

export function Markdown({ text, writing }: { text: string; writing: boolean }) {
  const stream = useMemo(() => new MarkdownStream(), [])
  return useMemo(
    () => (
      <div class="markdown" dir="auto">
        {writing ? stream.write(text) : stream.end(text)}
      </div>
    ),
    [stream, text, writing],
  )
}
