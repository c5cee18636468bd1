import { z } from 'zod'

export const countries = {
  NL: { name: 'Netherlands', postcode: /^\d{4} ?[A-Z]{2}$/, example: '1011 AB' },
  BE: { name: 'Belgium', postcode: /^\d{4}$/, example: '2000' },
  DE: { name: 'Germany', postcode: /^\d{5}$/, example: '50667' },
}

const text = (max: number) => z.string().trim().max(max, `Use at most ${max} characters.`)
const required = (message: string) => text(80).min(1, message).prefault('')

/** Reads the fields of the posted form. */
export const addressForm = z
  .object({
    name: required('Enter the name of whoever takes the delivery.'),
    street: required('Enter a street and house number.'),
    postcode: text(80).toUpperCase().prefault(''),
    city: required('Enter a town or city.'),
    country: z.enum(['NL', 'BE', 'DE'], 'Choose a country that we deliver to.'),
    note: text(200).prefault(''),
    neighbour: z.string().optional().transform(Boolean),
  })
  .superRefine(({ country, postcode }, context) => {
    const rule = countries[country]
    if (rule.postcode.test(postcode)) return
    context.addIssue({ code: 'custom', path: ['postcode'], message: `Enter a postcode like ${rule.example}.` })
  })

export type Address = z.output<typeof addressForm>
