/** What may run without a card in Auto. Each function gives its doubt, or nothing where it has none. */
import { hasToken } from '../../page/address.ts'
import { iconOf, nameOf, shownText } from '../page/names.ts'
import { isUnder } from '../page/privacy.ts'
import { isToggle, roleOf } from '../page/roles.ts'
import { asWords } from '../page/secret-fields.ts'
import { closest, findAll, is } from '../page/tree.ts'
import { hasUnsavedInput } from './unsaved.ts'

const deeds = [
  '(log|sign) ?(me )?(out|off)|end session|opt ?out|impersonate|switch user',
  'delete|remove|destroy|erase|purge|trash|discard|clear|empty|wipe|reset|restore|archive|terminate|close account',
  'cancel|revoke|disable|enable|(de)?activate|disconnect|unlink|leave|(un)?(subscribe|follow|publish|block)|ban|suspend',
  'confirm|approve|accept|reject|decline|submit|send|resend|toggle|vote|mark|deploy|restart|execute',
  'buy|pay|purchase|refund|transfer|withdraw|redeem|reorder|place order|add to (cart|basket)|cart add',
  'abmelden|ausloggen|l(ö|oe)schen|entfernen|stornieren|k(ü|ue)ndigen|uitloggen|afmelden|verwijder(en)?|annuleren|opzeggen',
  'd[ée]connexion|d[ée]connecter|supprimer|annuler|cerrar sesi[óo]n|salir|eliminar|borrar|cancelar|sair|excluir|esci|elimina',
  'выйти|выход|удалить',
]
/** Words that tell of a deed rather than a place. Scripts without spaces have no word boundaries to look for. */
const deed = new RegExp(
  `(?<!\\p{L})(${deeds.join('|')})(?!\\p{L})|logout|signout|退出|注销|删除|ログアウト|削除|로그아웃|삭제`,
  'iu',
)

/** Addresses run words together, shorten them, and have verbs that would be innocent in a name. */
const deedInAddress =
  /(delete|remove)(?!d)|unsubscribe|addto|\b(del|rm|close|reopen|complete|merge|duplicate|clone|(un)?(like|lock)|(wishlist|basket) add)\b/i

/** Rails, Turbo, htmx, Livewire and their like turn a link into a request of another kind. */
const scripted = /^(onclick|download|ping)$|(^|-)(method|confirm|remote|post|put|patch|delete)$|^(wire:|phx-)click/
const file = /\.(pdf|zip|gz|csv|xlsx?|docx?|exe|dmg|apk|json|xml|ics|txt|png|jpe?g|svg|mp[34])$/i

const soundsLikeDeed = (text: string) => deed.test(asWords(text))

/** "Mark Jones", "Bank transfer" and "Pay by card" are things to choose, and not commands. */
const noun =
  /\bMark(?= (?!As|All|Done|Read|Paid|Complete)\p{Lu})|(?<=\p{L} )([Tt]ransfer|[Ll]eave)\b|\bPay(?= (by|with|on) )/gu

export const soundsLikeCommand = (choice: string) => soundsLikeDeed(choice.replace(noun, ''))

const isScripted = (element: Element) => element.getAttributeNames().some((name) => scripted.test(name))

/** By its name, and by what the visitor sees in place of that. */
const looksLikeDeed = (control: Element) =>
  soundsLikeDeed(`${nameOf(control)}, ${shownText(control) || iconOf(control)}`)

export function doubtAboutClick(control: Element) {
  if (isUnder(control, 'destructive')) return 'the page marks it as destructive'
  // A tab or a button inside a link follows it too.
  const link = closest(control, 'a[href]') as HTMLAnchorElement | undefined
  const url = link && addressOf(link)
  const leaves = link && url && !opensNewTab(link) ? doubtAboutLeaving(url) : undefined
  if (isUnder(control, 'write')) return leaves

  if (submits(control)) return 'it submits or resets a form'
  if (looksLikeDeed(control)) return 'its name suggests that it changes something'
  if (isScripted(control) || (link && isScripted(link))) return 'it runs a script or sends a request'
  // "Ship elsewhere" may open a section, and is a choice all the same.
  if (isToggle(control)) return 'it changes a setting'
  if (onlyReveals(control) && !url) return undefined
  if (!link || !url || (roleOf(control) !== 'link' && !onlyReveals(control)))
    return 'it is not a plain link, a tab or a disclosure'
  return doubtAboutAddress(url, [location.origin]) ?? leaves
}

/** An address is no safer than the page's own link to it. A scripted link does something else than open it. */
export function doubtAboutLinksTo(url: URL) {
  const links = findAll('a[href]').filter((link) => addressOf(link)?.href === url.href && !isScripted(link))
  const isDeed = (link: Element) => isUnder(link, 'destructive') || (!isUnder(link, 'write') && looksLikeDeed(link))
  return links.some(isDeed) ? "the page's link to it may change something" : undefined
}

/** Whether to set this field to this choice, which is the field itself if that is a switch, may do more than hold a value. */
export function choiceMayAct(field: Element, choice: Element, label = nameOf(choice)) {
  if (isUnder(choice, 'destructive') || submits(choice) || closest(choice, 'a[href]')) return true
  // A form waits for its button. Anywhere else, or with a script of its own, a choice takes effect at once.
  const waits = closest(field, 'form') && !isScripted(field) && !field.hasAttribute('onchange')
  return !waits && soundsLikeCommand(label)
}

export function doubtAboutAddress(url: URL, origins: string[]) {
  if (!/^https?:$/.test(url.protocol) || !origins.includes(url.origin) || url.username)
    return 'it leads to another site'
  const rest = url.pathname + url.search + url.hash
  const words = decoded(rest)
  const plain = asWords(words.replace(/[^\p{L}]+/gu, ' '))
  if (deed.test(plain) || deedInAddress.test(plain) || /[?&](_method|act(ion)?|do|cmd|op|task)=/i.test(words)) {
    return 'its address suggests that it changes something'
  }
  if (hasToken(rest)) return 'its address carries a token'
  if (/=\s*([a-z]+:)?[/\\]{2}|\/https?:/i.test(words.replaceAll(`=${url.origin}/`, '=/')))
    return 'it may redirect to another site'
  if (file.test(url.pathname)) return 'it leads to a file'
}

export function doubtAboutLeaving(url: URL) {
  const staysHere = url.href.split('#')[0] === location.href.split('#')[0] && /^#[^/!]/.test(url.hash)
  return !staysHere && hasUnsavedInput() ? 'it would leave a form with unsaved input' : undefined
}

/** Where a link leads. One with `href="#"` leads nowhere: a script does its work. */
export function addressOf(link: Element) {
  const href = link.getAttribute('href')?.trim() ?? ''
  if (/^(#!?|javascript:\s*(void\s*\(?0\)?)?;?)?$/i.test(href) || !URL.canParse(href, link.baseURI)) return undefined
  const isDeadAnchor = /^#[^/!]/.test(href) && !link.ownerDocument.getElementById(decoded(href.slice(1)))
  return isDeadAnchor ? undefined : new URL(href, link.baseURI)
}

export function opensNewTab(link: Element) {
  const target = link.getAttribute('target') ?? link.ownerDocument.querySelector('base')?.target ?? ''
  const isFrame = () => link.ownerDocument.querySelector(`iframe[name="${CSS.escape(target)}"]`)
  return !/^(_self|_top|_parent|)$/i.test(target) && !isFrame()
}

export function submits(control: Element) {
  const button = closest(control, 'button, input') as HTMLButtonElement | undefined
  return !!button?.form && /^(submit|reset|image)$/.test(button.type)
}

const onlyReveals = (control: Element) =>
  roleOf(control) === 'tab' ||
  is(control, 'summary') ||
  control.matches(
    '[aria-expanded], [popovertarget], [aria-haspopup=true], [aria-haspopup=menu], [aria-haspopup=listbox]',
  )

/** As often as a server might: `%256Cogout` is `logout` too. */
function decoded(text: string): string {
  const once = text.replace(/(%[\da-f]{2})+/gi, (bytes) => new URLSearchParams(`text=${bytes}`).get('text') ?? '')
  return once === text ? text : decoded(once)
}
