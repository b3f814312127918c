// The only ways into and out of a sandbox's private network.
import type { ChildProcess } from 'node:child_process';
import { connect, Server, Socket } from 'node:net';

/** Takes the connections that are made to a port inside the sandbox. */
export type Bridges = Record<number, (socket: Socket) => void>;

/** Runs inside before the target does. It opens the bridged ports in the private network, and hands the sockets out. */
export const openPorts = `
const ports = process.argv.slice(1).map(Number);
let left = ports.length;
process.on('message', () => --left || process.exit(0));
if (left === 0) process.exit(0);
for (const port of ports) {
  const server = require('net').createServer().listen(port, '0.0.0.0', () => process.send(port, server));
}`;

/** Runs inside beside the target. It connects to the target's ports on request, and hands those sockets out too. */
export const dialPorts = `
process.on('message', ({ id, port }) => {
  const socket = require('net').connect(port, '127.0.0.1', () => process.send({ id }, socket));
  socket.on('error', () => process.send({ id }));
});
process.send({ ready: true });`;

export function splice(one: Socket, other: Socket): void {
  for (const [from, to] of [
    [one, other],
    [other, one],
  ] as const) {
    from
      .setNoDelay()
      .on('error', () => to.destroy())
      .on('close', () => to.end())
      .pipe(to);
  }
}

export function bridgeTo(port: number): (socket: Socket) => void {
  return (inner) => splice(inner, connect({ port, host: '127.0.0.1' }));
}

export function serveBridges(child: ChildProcess, bridges: Bridges): void {
  child.on('message', (port, server) => {
    const bridge = server instanceof Server && bridges[Number(port)];
    if (!bridge) return;
    server.on('connection', bridge);
    child.once('exit', () => server.close());
    child.send('taken', () => undefined);
  });
}

/** Connects to ports inside a sandbox, across its restarts. */
export class Dialer {
  private child: ChildProcess | undefined;
  private calls = 0;
  private readonly waiting = new Map<number, (socket?: Socket) => void>();

  attach(child: ChildProcess): void {
    child.on('message', ({ id = 0, ready }: { id?: number; ready?: boolean }, socket) => {
      if (ready) this.child = child;
      this.waiting.get(id)?.(socket instanceof Socket ? socket : undefined);
      this.waiting.delete(id);
    });
    child.once('exit', () => {
      this.child = undefined;
      for (const answer of this.waiting.values()) answer();
      this.waiting.clear();
    });
  }

  /** Undefined while nothing listens there. */
  dial(port: number): Promise<Socket | undefined> {
    return new Promise((resolve) => {
      if (!this.child) return resolve(undefined);
      this.waiting.set((this.calls += 1), resolve);
      this.child.send({ id: this.calls, port }, (error) => error && resolve(undefined));
    });
  }
}
