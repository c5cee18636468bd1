/** 128 random bits as 32 characters. `crypto.randomUUID` would do, but is missing under a plain-http host. */
export const randomId = () =>
  Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, '0')).join('')
