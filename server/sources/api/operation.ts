/**
 * What the owner's own tools, OpenAPI documents and Postman collections all come down to: a request with holes.
 *
 * A hole is `{{name}}`, for one of the model's arguments, or `{{visitor.name}}`, for a verified claim. Everything
 * else is the owner's, and the model is never shown it.
 */
import type { Json, JsonObject } from '../../../protocol/chat.ts'
import type { Auth } from './auth.ts'
import type { Style } from './styles.ts'
import { placeholdersIn } from './template.ts'

export const methods = ['GET', 'POST', 'PUT', 'PATCH', 'DELETE'] as const
export type Method = (typeof methods)[number]

export interface Operation {
  title?: string
  description: string
  method: Method
  /** Without a query. Its `{{name}}`s stand for the fields that are `in: 'path'`. */
  url: string
  fields: Field[]
  body?: Body
  /** What the model may give. One that fills no hole is not offered. */
  arguments: Argument[]
  auth: Auth[]
  /** Names that the owner has fixed, which the model may not bring back as a key inside an argument. */
  reserved?: string[]
}

export interface Field {
  in: 'path' | 'query' | 'header' | 'cookie'
  name: string
  /** Left out of the request if an argument in it is. */
  value: Json
  style?: Style
}

export interface Body {
  format: 'json' | 'form' | 'multipart' | 'text'
  mediaType?: string
  value: Json
  /** Of a form's fields. */
  styles?: Record<string, Style>
}

export interface Argument {
  name: string
  schema: JsonObject
  required: boolean
  /** Sent when the model gives nothing. */
  fallback?: Json
}

export const holesIn = ({ fields, body, auth }: Operation) =>
  placeholdersIn([fields.map(({ value }) => value), body?.value ?? null, auth])

export function argumentsOf(operation: Operation) {
  const holes = new Set(holesIn(operation))
  return operation.arguments.filter(({ name }) => holes.has(name))
}

/** Headers that say where a request goes, what it does or how it travels. No argument may be one. */
export const steersRequest = (header: string) =>
  /^(host|connection|content-length|transfer-encoding|keep-alive|upgrade|expect|te|forwarded|x-forwarded-.*|x-(http-)?method(-override)?|x-(original|rewrite)-ur[il])$/i.test(
    header,
  )

/** Sets fields, in place of any that have their names. */
export function withFields(fields: Field[], winners: Field[]) {
  return [...fields.filter((field) => !winners.some((winner) => isSame(field, winner))), ...winners]
}

export interface Place {
  in: string
  name: string
}

export const isSame = (a: Place, b: Place) =>
  a.in === b.in && (a.in === 'header' ? a.name.toLowerCase() === b.name.toLowerCase() : a.name === b.name)

export const headerFields = (headers: Record<string, string>) =>
  Object.entries(headers).map(([name, value]): Field => ({ in: 'header', name, value }))
