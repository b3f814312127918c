const base64Run = /[\w+/-]{64,}/g;
// User data in a Secret is base64, and may hold an encoded PowerShell command, which may hold an encoded file.
const deepestEncoding = 3;

/** The private keys that a scenario has handed out. */
export class PrivateKeys {
  // Whole bodies, since a single line may be a part of the public key too.
  private readonly bodies = new Set<string>();

  add(pem: string): void {
    this.bodies.add(pem.replace(/-----[^-]+-----|\s/g, ''));
  }

  /** Whether one of them is in the content, however its lines are broken, and also inside base64 or UTF-16. */
  areIn(content: Buffer | string, depth = 0): boolean {
    if (this.bodies.size === 0) return false;
    const text = content.toString('latin1').replaceAll('\0', '');
    const joined = text.replace(/\\+[nr]|`[nr]|\s/g, '');
    if ([...this.bodies].some((body) => joined.includes(body))) return true;
    const runs = depth < deepestEncoding ? (text.match(base64Run) ?? []) : [];
    return runs.some((run) => this.areIn(Buffer.from(run, 'base64'), depth + 1));
  }
}
