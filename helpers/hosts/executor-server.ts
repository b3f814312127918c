import { randomBytes } from 'node:crypto';
import { createServer, type Socket } from 'node:net';
import { listenOnLoopback } from '../system/ports.js';
import type { Invocation } from './commands/command.js';

const maxFieldBytes = 4 * 1024 * 1024;

// Bash, because it starts in a tenth of Node's time and can open a socket. Both ways, each field ends in a NUL, and
// the first letter of a field from the harness says what to do with the rest.
const script = (bash: string, port: number, token: string): string => `#!${bash}
exec 3<>/dev/tcp/127.0.0.1/${port} || exit 126
printf '%s\\0' ${token} "\${0##*/}" "$#" "$@" >&3
words=()
while IFS= read -r -d '' field <&3; do
  case $field in
    o*) printf %s "\${field:1}" ;;
    e*) printf %s "\${field:1}" >&2 ;;
    i) IFS= read -r -d '' input; printf '%s\\0' "$input" >&3 ;;
    w*) words+=("\${field:1}") ;;
    r) exec "\${words[@]}" 3>&- ;;
    t) kill -TERM $$ ;;
    x*) exit "\${field:1}" ;;
  esac
done
exit 126
`;

async function* fieldsOf(socket: Socket): AsyncGenerator<string, undefined> {
  let rest = '';
  try {
    for await (const chunk of socket.setEncoding('utf8')) {
      const fields = (rest + (chunk as string)).split('\0');
      rest = fields.pop() ?? '';
      if (rest.length > maxFieldBytes) return;
      yield* fields;
    }
  } catch {
    // The executor was killed.
  }
}

/** The harness's end of a host's executors. Each executor is a real process that asks here what to do. */
export class ExecutorServer {
  port = 0;
  readonly token = randomBytes(16).toString('hex');
  private readonly sockets = new Set<Socket>();
  private readonly server = createServer((socket) => this.accept(socket));

  constructor(private readonly onCall: (call: Invocation) => void) {}

  async start(): Promise<void> {
    this.port = await listenOnLoopback(this.server);
  }

  stop(): void {
    this.server.close();
    for (const socket of this.sockets) socket.destroy();
  }

  /** The text of every executor. It learns from its own name which program it is. */
  script(bash: string): string {
    return script(bash, this.port, this.token);
  }

  readonly accept = (socket: Socket): void => {
    this.sockets.add(socket.setNoDelay().on('error', () => undefined));
    const closed = new Promise<void>((resolve) => socket.on('close', () => resolve()));
    void closed.then(() => this.sockets.delete(socket));
    void this.serve(socket, closed);
  };

  private async serve(socket: Socket, closed: Promise<void>): Promise<void> {
    const fields = fieldsOf(socket);
    const next = async (): Promise<string | undefined> => (await fields.next()).value;
    if ((await next()) !== this.token) return void socket.destroy();
    const program = (await next()) ?? '';
    const args: string[] = [];
    for (let left = Number(await next()); left > 0; left--) {
      const arg = await next();
      if (arg === undefined) return;
      args.push(arg);
    }
    // Asked for at once, so that a hang-up is noticed while the command is held.
    const input = next();
    const send = (...texts: string[]): void =>
      void (socket.writable && socket.write(texts.map((text) => `${text.replaceAll('\0', '')}\0`).join('')));
    const finish = (...texts: string[]): void => {
      send(...texts);
      socket.end();
    };
    this.onCall({
      program,
      args,
      closed,
      print: (text) => text && send(`o${text}`),
      printError: (text) => text && send(`e${text}`),
      readInput: async () => (send('i'), (await input) ?? ''),
      exit: (code) => finish(`x${code}`),
      exec: (command) => finish(...command.map((word) => `w${word}`), 'r'),
      terminate: () => finish('t'),
    });
  }
}
