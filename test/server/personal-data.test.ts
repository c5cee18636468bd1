import assert from 'node:assert/strict'
import { test } from 'node:test'
import { Mask, withoutPlaceholders } from '../../server/privacy/mask.ts'
import { replacePersonalData } from '../../server/privacy/personal-data.ts'

/** Each text has « and » around what must be masked in it, and nothing else may be. */
const cases = {
  'an e-mail address in any script': [
    '«用户@例子.广告»',
    'メール：«山田.太郎@例え.テスト»。',
    '邮箱 «张三@example.com»请回复',
    '«ann@例子.中国»，谢谢',
    '«taro山田@example.jp»',
    '«홍길동@예시.한국» «संपर्क@डाटामेल.भारत»',
    '«我的邮箱是张三@例子.中国和李四@例子.中国»。',
    'メールは«taro@example.jp»です',
    '«ann@example.com».请回复',
    String.raw`"a\n«张三@例子.中国»\n"`,
    '谢谢@张三。明天见',
  ],
  "a card's number between commas or tabs": [
    '«4111,1111,1111,1111»',
    '«4111, 1111, 1111, 1111», 123',
    'Ann\t«5555\t5555\t5555\t4444»\t12/27',
    String.raw`"Ann\t«5555\t5555\t5555\t4444»\t12"`,
    '«3782,822463,10005»',
    '7,1042,«4111,1111,1111,1111»,2027',
    '[1042,1187,2210,3301]',
    '2019,2020,2021,2022,2023,2024,2025,2026,2027,2028,2029,2030',
    '1,234,567,890',
  ],
  'an IP address': [
    '192.168.100.200, 10.20.30.40:8080 and 172.16.254.0/24',
    '200 203.0.113.195',
    '«20.12.34.56», «06.12.34.56.78», «612.34.56.78», «+33.6.12.34.56.78», «123.123.123-12»',
    '«91.123.45.67», «+34 91.123.45.67», «+41 79.123.45.67», «0032 2.123.45.67», «06 12.34.56.78», «+33 6 12.34.56.78»',
    '10:23:05 192.168.100.200, 2027-03-02 192.168.100.200, 0 192.168.100.200',
  ],
  'a time since 1970': [
    '[[1798907232000,4]]',
    '{"created_at":1798907232,"expiresAt":"1798907232","exp": 1798907232.5}',
    '?since=1798907232, timestamp 1798907232',
    'Call me at «1798907232», or my friend: «1798907232»',
    '{"created_at":«4155550132»}',
    'Call any time: «2125551234». Any time, «2025550123». It is updated - «2135550199». At our end «1512345678»',
    String.raw`"{\"time\":\"1798907232\"}", start_time: 1798907232, {'end': 1798907232}`,
  ],
  'a row of whole numbers': [
    '1 2 3 4 5 6 7 8 9 10',
    '36 38 40 42, 2025 2026 2027, 100 200 300 400',
    '1 2 3 5 8 13 21 34 55 89',
    '3 14 15 9 26 5 35 0 12',
    '12 45 33 87 21 56 90 14 72 38 61',
    '«415 555 2671», «1 415 555 2671», «33 6 12 34 56 78», «20 12 34 56», «123 456 789», «600 700 800»',
    '«4 1 5 5 5 5 2 6 7 1»',
    '«415 555 2671 2 415 555 2672»',
    '«4111 1111 1111 1111 12 27 123»',
    '«1 12 4012 5678 8888 9991»',
  ],
}

for (const [kind, texts] of Object.entries(cases)) {
  test(`${kind} is told from what looks like it`, () => {
    const marked = texts.map((text) => replacePersonalData(text.replace(/[«»]/g, ''), (value) => `«${value}»`))
    assert.deepEqual(marked, texts)
  })
}

test("an argument's name tells a time from a phone's number", () => {
  const { since, phone } = new Mask('salt').hideIn({ since: 1_798_907_232, phone: 1_798_907_232 })
  assert.equal(since, 1_798_907_232)
  assert.match(phone, /^\[number-/)
})

test("a word in the model's reasoning is no placeholder, and costs an unmasked chat none of its signed parts", () => {
  const thinking = (text) => ({ output: JSON.stringify([{ type: 'reasoning', text }]), entries: [] })
  const ordinary = thinking('The email-change form, or a card-holder')
  assert.equal(withoutPlaceholders(ordinary), ordinary)
  assert.equal(withoutPlaceholders(thinking(new Mask('salt').hide('ann@example.com').slice(1, -1))).output, null)
})
