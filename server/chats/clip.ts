/** Cuts a text to `limit` characters for the model, and says so. */
export function clip(text: string, limit: number) {
  if (text.length <= limit) return text
  const notice = `… [cut: ${text.length} characters in all]`
  return text.slice(0, Math.max(0, limit - notice.length)).toWellFormed() + notice
}
