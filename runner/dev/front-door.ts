import { randomBytes } from 'node:crypto';
import { connect, createServer, type Socket } from 'node:net';
import { listenOnLoopback } from '../../helpers/system/ports.js';

// Nothing is read from a connection that waits, so one that its client has given up would stay open for good.
const longestWaitMs = 30_000;

/**
 * The address of the API for a role that the user starts. It stays while the scenarios, each with a proxy of its own,
 * come and go. Between two of them a new connection waits.
 */
export class FrontDoor {
  readonly token = randomBytes(24).toString('hex');
  private readonly server = createServer({ noDelay: true }, (socket) => this.accept(socket));
  private readonly waiting = new Set<Socket>();
  private readonly joined = new Set<Socket>();
  private proxyPort: number | undefined;

  /** Returns its address. */
  async open(): Promise<string> {
    return `https://127.0.0.1:${await listenOnLoopback(this.server)}`;
  }

  /** The connections to any earlier port are cut. */
  leadTo(port: number | undefined): void {
    for (const socket of this.joined) socket.destroy();
    this.proxyPort = port;
    if (port !== undefined) for (const socket of this.waiting) this.join(socket, port);
  }

  close(): void {
    this.server.close();
    for (const socket of [...this.joined, ...this.waiting]) socket.destroy();
  }

  private accept(socket: Socket): void {
    socket.on('error', () => socket.destroy());
    socket.on('close', () => [this.waiting, this.joined].forEach((sockets) => sockets.delete(socket)));
    if (this.proxyPort !== undefined) return this.join(socket, this.proxyPort);
    this.waiting.add(socket.setTimeout(longestWaitMs, () => socket.destroy()));
  }

  private join(socket: Socket, port: number): void {
    this.waiting.delete(socket);
    this.joined.add(socket.setTimeout(0));
    const proxy = connect({ host: '127.0.0.1', port, noDelay: true });
    proxy.on('error', () => socket.destroy());
    socket.on('close', () => proxy.destroy());
    socket.pipe(proxy).pipe(socket);
  }
}
