/** A page may tidy a value: `1011ab` to `1011 AB`, or `1250` to `$1,250.00`. It may not make that `$12.50`. */
export function saysTheSame(shown: string, given: string) {
  const [shownAmounts, givenAmounts] = [amountsIn(shown), amountsIn(given)]
  // Digits alone may be a code, whose leading zeros count.
  if (shownAmounts.length > 0 && givenAmounts.length > 0 && /[.,-]/.test(shown + given))
    return shownAmounts.some((amount) => givenAmounts.includes(amount))
  return essence(shown) === essence(given)
}

const essence = (text: string) => text.replace(/[^\p{L}\d]/gu, '').toLowerCase() || text.trim()

const notations = [/^(-?(?:\d+|\d{1,3}(?:,\d{3})+))(?:\.(\d+))?$/, /^(-?(?:\d+|\d{1,3}(?:\.\d{3})+))(?:,(\d+))?$/]

/** What a text comes to with a decimal point, and with a decimal comma. */
function amountsIn(text: string) {
  const bare = text.replace(/[\p{Sc}\s%']/gu, '')
  return notations.flatMap((notation) => {
    const [, whole, fraction = '0'] = notation.exec(bare) ?? []
    return whole ? Number(`${whole.replace(/[.,]/g, '')}.${fraction}`) : []
  })
}
