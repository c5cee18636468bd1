import { expect } from 'chai'
import { calls } from '../../protocol/texts/calls.ts'
import { chat } from '../../protocol/texts/chat.ts'
import { controls } from '../../protocol/texts/controls.ts'
import { languages, placeholdersOf } from '../../protocol/texts/index.ts'
import { until } from './support/wait.ts'
import { mount } from './support/widget.ts'

const speaking = (language, settings = {}, arrange = undefined) =>
  mount((widget) => {
    widget.host.language = language
    Object.assign(widget.portal, settings)
    arrange?.(widget)
  })

describe('the translations', () => {
  for (const language of languages.filter((language) => language !== 'en')) {
    it(`${language} has every text, with its placeholders and its plural forms`, async () => {
      const rules = new Intl.PluralRules(language)
      const forms = new Set(Array.from({ length: 200 }, (_, count) => rules.select(count)))
      for (const [part, english] of Object.entries({ chat, calls, controls })) {
        const { default: translation } = await import(`../../widget/locales/${language}/${part}.ts`)
        expect(translation).to.have.all.keys(Object.keys(english))
        for (const [key, text] of Object.entries(translation)) {
          const wanted = [...placeholdersOf(english[key])]
          expect([...placeholdersOf(text)], key).to.have.members(wanted)
          expect([...placeholdersOf(text.other ?? text)], key).to.have.members(wanted)
          expect(text.other ?? text, key).not.to.equal('')
          if (text.other) expect(text, key).to.include.all.keys([...forms])
        }
      }
    })
  }
})

describe('the language', () => {
  it('is the page’s, with its plurals and dates, and labels the launcher', async () => {
    const activeAt = new Date(2026, 2, 5, 14, 30).getTime()
    const widget = await speaking('ru-RU', {}, ({ server }) => {
      server.chats = [1, 3, 5].map((timers) => ({ id: `c${timers}`, title: 'Чай', activeAt, unread: 0, timers }))
    })
    await widget.click('Чаты')
    await widget.shows('5 таймеров')
    expect(widget.text()).to.match(/1 таймер\s+5 мар\. 2026.*14:30.*3 таймера/s)
    expect(widget.document.documentElement.lang).to.equal('ru-RU')
    expect(widget.told('label')[0][0]).to.include({ openText: 'Открыть чат', unreadText: 'Непрочитанных: {count}' })
  })

  it('says in a sentence how long a chat is kept', async () => {
    const widget = await speaking('ru', {}, ({ server }) => {
      server.privacy = { ...server.privacy, retentionDays: 21 }
    })
    await widget.click('Инструменты')
    await widget.click('Приватность', 'tab')
    await widget.shows('Сайт хранит каждый чат 21 день после')
  })

  it('mirrors the chat in Arabic', async () => {
    const widget = await speaking('ar')
    const [send, tools] = [await widget.find('button', 'إرسال'), await widget.find('button', 'الأدوات')]
    expect(send.getBoundingClientRect().left).to.be.below(tools.getBoundingClientRect().left)
  })

  for (const tag of ['nl', 'not a language', '']) {
    it(`is English for "${tag}"`, async () => {
      const widget = await speaking(tag)
      await widget.find('button', 'Send')
      expect(widget.document.documentElement.lang).to.equal('en')
    })
  }

  it('takes the owner’s closest text, and the catalogue’s where they gave none', async () => {
    const widget = await speaking('pt_BR', {
      title: 'Shop',
      greeting: { default: 'Hello.', pt: 'Viva.', 'pt-BR': 'Oi.' },
      prompts: { en: ['Opening hours?'] },
      texts: {
        'chat.title': { pt: 'Loja' },
        'composer.send': { default: 'Go' },
        'chat.close': { es: 'Adiós' },
        'timers.empty': { pt: 'Nada aqui' },
      },
    })
    await widget.shows('Oi.')
    expect(widget.text()).to.include('Loja').and.not.include('Opening hours?')
    expect([widget.has('button', 'Go'), widget.has('button', 'Fechar o chat')]).to.eql([true, true])
    await widget.click('Temporizadores')
    await widget.shows('Nada aqui')
  })

  it('may be one that only the owner has texts in', async () => {
    const widget = await speaking('he', { texts: { 'composer.send': { he: 'שליחה' } } })
    await until(() => widget.has('button', 'שליחה') && widget.has('button', 'Tools'))
    expect(widget.document.documentElement).to.include({ lang: 'he', dir: 'rtl' })
  })
})
