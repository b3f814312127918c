import { createHmac, randomBytes } from 'node:crypto';

/** A shorter one would also match text that is no secret. */
export const shortestSecret = 6;

/** What a secret becomes inside a longer base64 text, at each of the three alignments. */
function base64Forms(secret: string): string[] {
  return [0, 1, 2].map((offset) => {
    const bytes = Buffer.concat([Buffer.alloc(offset), Buffer.from(secret)]);
    return bytes.toString('base64').slice(Math.ceil((offset * 8) / 6), Math.floor((bytes.length * 8) / 6));
  });
}

/** The secrets that a scenario knows of. Everything that it writes passes through `scrub`. */
export class Secrets {
  // Never saved, so a digest cannot be tested against guesses.
  private readonly key = randomBytes(32);
  private readonly forms = new Set<string>();
  private pattern?: RegExp;

  add(secret: string): void {
    if (secret.length < shortestSecret || this.forms.has(secret)) return;
    const once = encodeURIComponent(secret);
    const spellings = [secret, once, encodeURIComponent(once), JSON.stringify(secret).slice(1, -1)];
    for (const form of spellings.flatMap((spelling) => [spelling, ...base64Forms(spelling)])) this.forms.add(form);
    this.pattern = undefined;
  }

  scrub(text: string): string {
    if (this.forms.size === 0) return text;
    this.pattern ??= new RegExp(
      [...this.forms]
        .sort((a, b) => b.length - a.length)
        .map((form) => form.replace(/[.*+?^${}()|[\]\\]/g, '\\$&'))
        .join('|'),
      'g',
    );
    return text.replace(this.pattern, '[secret]');
  }

  /** Equal for equal values within one history. */
  digest(value: string | Buffer): string {
    return createHmac('sha256', this.key).update(value).digest('hex').slice(0, 12);
  }
}
