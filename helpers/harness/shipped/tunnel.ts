// A port beside kind's API server that leads to this machine's loopback. It needs no route and opens no port to others.
import { connect, type Socket } from 'node:net';
import { execa } from 'execa';
import { linesOf } from '../../kube/transport.js';

// Perl, because every Debian image has it. Each line is a connection's number and its bytes in hex. No bytes end it.
const farEnd = String.raw`
use IO::Socket::INET; use IO::Select;
$SIG{PIPE} = 'IGNORE'; $| = 1;
$server = IO::Socket::INET->new(LocalAddr => '127.0.0.1', Listen => 128) or die "$!\n";
print $server->sockport, "\n";
$all = IO::Select->new($server, \*STDIN);
sub drop { my ($socket) = @_; delete $sockets{delete $numbers{$socket}}; $all->remove($socket); close $socket }
while (@ready = $all->can_read) {
  for $handle (@ready) {
    if ($handle == $server) {
      $socket = $server->accept or next;
      $sockets{$numbers{$socket} = ++$count} = $socket; $all->add($socket);
    } elsif ($handle == \*STDIN) {
      sysread(STDIN, $input, 65536, length $input) or exit;
      while ($input =~ s/^(\d+) (\w*)\n//) {
        $socket = $sockets{$1} or next;
        length $2 ? print $socket pack('H*', $2) : drop($socket);
      }
    } elsif ($numbers{$handle}) {
      $bytes = ''; sysread($handle, $bytes, 65536);
      print "$numbers{$handle} ", unpack('H*', $bytes), "\n";
      length $bytes or drop($handle);
    }
  }
}`;

export interface Tunnel {
  /** On the loopback of the far side. */
  port: number;
  /** Rejects if the far end goes before `close`. */
  ended: Promise<void>;
  close(this: void): void;
}

/** `beside` runs a program on the far side, with standard input. The far end exits when that input ends. */
export async function openTunnel([program = '', ...args]: string[], nearPort: number): Promise<Tunnel> {
  const child = execa(program, [...args, 'perl', '-e', farEnd], { reject: false, buffer: { stdout: false } });
  const lines = linesOf(child.stdout);
  const sockets = new Map<string, Socket>();
  let closed = false;
  const send = (number: string, bytes = ''): void =>
    void (child.stdin.writable && child.stdin.write(`${number} ${bytes}\n`));
  const open = (number: string): Socket => {
    const socket = connect({ port: nearPort, host: '127.0.0.1', noDelay: true })
      .on('data', (bytes: Buffer) => send(number, bytes.toString('hex')))
      .on('error', () => undefined)
      .on('close', () => send(number));
    sockets.set(number, socket);
    return socket;
  };
  const broken = async (): Promise<Error> =>
    new Error(`the API server cannot reach webhooks: perl ended on its node: ${(await child).stderr}`);
  const relay = async (): Promise<void> => {
    for await (const line of lines) {
      const [number = '', bytes] = line.split(' ');
      if (bytes) (sockets.get(number) ?? open(number)).write(Buffer.from(bytes, 'hex'));
      else sockets.get(number)?.destroy();
    }
    for (const socket of sockets.values()) socket.destroy();
    if (!closed) throw await broken();
  };
  const port = Number((await lines.next()).value);
  if (!port) throw await broken();
  const close = (): void => {
    closed = true;
    child.stdin.end();
  };
  return { port, ended: relay(), close };
}
