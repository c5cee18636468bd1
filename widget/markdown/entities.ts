const decoded = new Map<string, string>()

/** Borrows the browser's table of entities. Nothing but an entity is ever parsed, and into an inert document. */
export const decodeEntities = (text: string) =>
  text.replace(/&(?:#\d{1,7}|#x[\da-f]{1,6}|[a-z][a-z\d]{1,31});/gi, (entity) => {
    // In an attribute, `&notes;` is not taken for `&not` and `es;`.
    const parse = () => new DOMParser().parseFromString(`<body title="${entity}">`, 'text/html').body.title
    const character = decoded.get(entity) ?? parse()
    decoded.set(entity, character)
    return character
  })
