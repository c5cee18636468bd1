import { hkdfSync, randomBytes } from 'node:crypto'
import { existsSync } from 'node:fs'
import { readFile, writeFile } from 'node:fs/promises'
import { compactDecrypt } from 'jose/jwe/compact/decrypt'
import { CompactEncrypt } from 'jose/jwe/compact/encrypt'

/** Encrypts what may hold a credential before it is stored. */
export interface Seal {
  close(text: string): Promise<string>
  /** Rejects if the text was sealed with another key. */
  open(sealed: string): Promise<string>
}

/** The key comes from `secret`, or else from a private file, which is made on first use. */
export async function openSeal(keyFile: string, secret?: string): Promise<Seal> {
  if (!secret && !existsSync(keyFile)) {
    await writeFile(keyFile, randomBytes(32).toString('base64url'), { mode: 0o600, flag: 'wx', flush: true })
  }
  const key = new Uint8Array(hkdfSync('sha256', secret || (await readFile(keyFile, 'utf8')), '', 'pagehand seal', 32))
  return {
    close: (text) =>
      new CompactEncrypt(Buffer.from(text)).setProtectedHeader({ alg: 'dir', enc: 'A256GCM' }).encrypt(key),
    open: async (sealed) => new TextDecoder().decode((await compactDecrypt(sealed, key)).plaintext),
  }
}
