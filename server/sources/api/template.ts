const placeholder = /\{\{\s*([^{}]+?)\s*\}\}/g

export const placeholdersIn = (template: string) =>
  [...template.matchAll(placeholder)].map(([, name]) => name as string)

/** In one pass, so that a value which looks like a placeholder stays a value. */
export const fill = (template: string, textFor: (name: string) => string) =>
  template.replace(placeholder, (_, name: string) => textFor(name))

export const asText = (value: unknown) => (typeof value === 'string' ? value : JSON.stringify(value))
