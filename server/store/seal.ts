import { createHmac, hkdfSync, randomBytes } from 'node:crypto'
import { existsSync } from 'node:fs'
import { readFile, writeFile } from 'node:fs/promises'
import { compactDecrypt } from 'jose/jwe/compact/decrypt'
import { CompactEncrypt } from 'jose/jwe/compact/encrypt'

/** Encrypts what may hold a credential before it is stored. */
export interface Seal {
  close(text: string): Promise<string>
  /** Rejects if the text was sealed with another key. */
  open(sealed: string): Promise<string>
  /** Stands for a text from a small set, such as a network address, which a plain hash would give away. */
  digest(text: string): string
}

/** The key comes from `secret`, or else from a private file, which is made on first use. */
export async function openSeal(keyFile: string, secret?: string): Promise<Seal> {
  if (!secret && !existsSync(keyFile)) {
    await writeFile(keyFile, randomBytes(32).toString('base64url'), { mode: 0o600, flag: 'wx', flush: true })
  }
  const material = secret || (await readFile(keyFile, 'utf8'))
  const keyFor = (use: string) => new Uint8Array(hkdfSync('sha256', material, '', `pagehand ${use}`, 32))
  const [key, digestKey] = [keyFor('seal'), keyFor('digest')]
  return {
    digest: (text) => createHmac('sha256', digestKey).update(text).digest('base64url').slice(0, 16),
    close: (text) =>
      new CompactEncrypt(Buffer.from(text)).setProtectedHeader({ alg: 'dir', enc: 'A256GCM' }).encrypt(key),
    open: async (sealed) => new TextDecoder().decode((await compactDecrypt(sealed, key)).plaintext),
  }
}
