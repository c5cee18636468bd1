const unspaced = /([\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}]+)/u

/** For MiniSearch: finds words in any of the widget's languages, whatever their accents and endings, with no dictionary. */
export const searchTerms = {
  tokenize: (text: string) =>
    (plain(text).match(/[\p{L}\p{N}]+/gu) ?? []).flatMap((word) => word.split(unspaced)).flatMap(termsOf),
  processTerm: (term: string) => term,
}

const plain = (text: string) =>
  text
    .normalize('NFKD')
    .replace(/[\p{M}ـ]/gu, '')
    .toLowerCase()
    .replaceAll('ß', 'ss')

function termsOf(word: string) {
  // Chinese and Japanese have no spaces, and most of their words are two characters long.
  if (unspaced.test(word)) return [...word].map((_, index, all) => all.slice(index, index + 2).join(''))
  if (/\d/.test(word)) return [word]
  // A word also counts as its beginning, without the Arabic article and a last vowel or s.
  const stem = word
    .replace(/^(?:[وبف]?ال|لل)(?=...)/, '')
    .slice(0, 5)
    .replace(/(?<=...)[aeiosаеиоуыьюяة]+$/, '')
  return word ? [word, `~${stem}`] : []
}
