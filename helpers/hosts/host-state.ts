import { randomUUID } from 'node:crypto';
import { EventEmitter } from 'node:events';
import type { HostKind } from '../harness/host-needs.js';
import type { HostDisk } from './host-disk.js';
import { Units, unitsOfOs } from './units.js';

export interface Deployment {
  image: string;
  kernelArguments: string[];
}

export type JournalEntry = Record<string, string> & { MESSAGE: string };

/** All that a fake host is, apart from its files. */
export class HostState extends EventEmitter<{ entry: [JournalEntry] }> {
  readonly bootIds: string[] = [randomUUID()];
  readonly journal: JournalEntry[] = [];
  /** The units that came with the OS, and whether each is enabled with no link under /etc. */
  readonly enabledUnits: Map<string, boolean>;
  readonly units: Units;
  /** Takes the place of `booted` at the next boot. */
  staged: Deployment | undefined;

  constructor(
    readonly kind: HostKind,
    public booted: Deployment,
    public rollback: Deployment | undefined,
    disk?: HostDisk,
  ) {
    super();
    this.enabledUnits = unitsOfOs(kind);
    this.units = new Units(this.enabledUnits, disk);
  }

  get bootId(): string {
    return this.bootIds.at(-1) ?? '';
  }

  stage(change: Partial<Deployment>): void {
    this.staged = { ...(this.staged ?? this.booted), ...change };
  }

  boot(): void {
    if (this.staged) [this.rollback, this.booted, this.staged] = [this.booted, this.staged, undefined];
    this.bootIds.push(randomUUID());
  }

  log(fields: JournalEntry): void {
    const entry = { ...fields, _UID: '0', _BOOT_ID: this.bootId };
    this.journal.push(entry);
    this.emit('entry', entry);
  }
}
