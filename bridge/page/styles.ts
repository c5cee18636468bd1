/** Applies `css` until `signal` aborts. A `<style>` would need leave from the page's Content Security Policy. */
export function adoptStyles(root: ShadowRoot, css: string, signal: AbortSignal) {
  const sheet = new CSSStyleSheet()
  sheet.replaceSync(css)
  root.adoptedStyleSheets = [...root.adoptedStyleSheets, sheet]
  signal.addEventListener('abort', () => {
    root.adoptedStyleSheets = root.adoptedStyleSheets.filter((other) => other !== sheet)
  })
}
