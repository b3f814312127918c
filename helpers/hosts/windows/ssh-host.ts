import type { Socket } from 'node:net';
import ssh2, { type AuthContext, type Connection, type ServerChannel } from 'ssh2';
import { keyHash, publicKeyLine } from '../../openshift/ssh-keys.js';
import type { HostRecord } from '../host-record.js';
import { generateKey } from './generate-key.js';
import { serveSftp } from './sftp.js';

export interface SshBehaviour {
  /** The public keys that may log in. */
  authorized: string[];
  record: Pick<HostRecord, 'note'>;
  run(command: string): Promise<{ stdout?: string; exitCode?: number }>;
  onError(error: unknown): void;
  /** Its keys are not in place yet. */
  isBooting?(): boolean;
  /** Sees each command, its input and the start of each upload. */
  received?(content: Buffer | string, where: string): void;
}

const administrator = 'Administrator';

/** The SSH and SFTP server of one fake Windows host. */
export class SshHost {
  private readonly sockets = new Set<Socket>();
  private readonly server = new ssh2.Server({ hostKeys: [generateKey('ecdsa')] }, (client) => this.serve(client));

  constructor(private readonly behaviour: SshBehaviour) {}

  accept(socket: Socket): void {
    this.sockets.add(socket.setNoDelay().on('close', () => this.sockets.delete(socket)));
    this.server.injectSocket(socket);
  }

  stop(): void {
    for (const socket of this.sockets) socket.destroy();
  }

  private serve(client: Connection): void {
    const { record } = this.behaviour;
    client.on('error', () => undefined);
    client.on('authentication', (context) => this.authenticate(context));
    client.on('session', (accept) => {
      const session = accept();
      session.on(
        'exec',
        (acceptCommand, _, { command }) =>
          void this.execute(acceptCommand(), command).catch((error: unknown) => this.behaviour.onError(error)),
      );
      session.on('sftp', (acceptSftp) =>
        serveSftp(acceptSftp(), (path, bytes, start) => {
          this.behaviour.received?.(start, `the file ${path}`);
          record.note({ what: 'command', detail: `upload ${path} (${bytes} bytes)` });
        }),
      );
    });
  }

  private authenticate(context: AuthContext): void {
    if (context.method !== 'publickey') return context.reject(['publickey']);
    const key = ssh2.utils.parseKey(context.key.data);
    if (key instanceof Error) return context.reject(['publickey']);
    const line = publicKeyLine(key.type, key.getPublicSSH());
    const allowed =
      context.username === administrator && this.behaviour.authorized.includes(line) && !this.behaviour.isBooting?.();
    const { blob, signature, hashAlgo } = context;
    // Without a signature the client only asks whether this key would do.
    if (allowed && !signature) return context.accept();
    const accepted =
      allowed && blob !== undefined && signature !== undefined && key.verify(blob, signature, hashAlgo) === true;
    const hash = keyHash(line);
    this.behaviour.record.note({
      what: 'ssh',
      detail: `${accepted ? 'let in' : 'refused'} ${context.username} with key ${hash.slice(0, 12)}`,
      keyHash: accepted ? hash : undefined,
    });
    return accepted ? context.accept() : context.reject(['publickey']);
  }

  private async execute(channel: ServerChannel, command: string): Promise<void> {
    channel
      .on('error', () => undefined)
      .on('data', (input: Buffer) => this.behaviour.received?.(input, "a command's input"));
    this.behaviour.received?.(command, 'a command line');
    this.behaviour.record.note({ what: 'command', detail: command });
    const { stdout = '', exitCode = 0 } = await this.behaviour.run(command);
    channel.write(stdout);
    channel.exit(exitCode);
    channel.end();
  }
}
