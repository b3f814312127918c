// Just enough of systemd's private D-Bus socket to say that the host has no unit files of its own.
import { createServer, type Server, type Socket } from 'node:net';

const methodCall = 1;
const memberField = 3;
const maxMessageBytes = 1024 * 1024;
const align = (offset: number, to: number): number => Math.ceil(offset / to) * to;

/** A method return whose body is an empty list of pairs of strings. */
function emptyListReply(replySerial: number): Buffer {
  const reply = Buffer.alloc(48);
  reply.set([0x6c, 2, 1, 1]);
  reply.writeUInt32LE(8, 4);
  reply.writeUInt32LE(replySerial, 8);
  reply.writeUInt32LE(19, 12);
  reply.write('\x05\x01u\0', 16, 'latin1');
  reply.writeUInt32LE(replySerial, 20);
  reply.write('\x08\x01g\0\x05a(ss)\0', 24, 'latin1');
  return reply;
}

function memberOf(header: Buffer, uint32: (offset: number) => number): string {
  for (let offset = 16; offset + 8 <= header.length;) {
    const type = String.fromCharCode(header[offset + 2] ?? 0);
    const length = type === 'u' ? 4 : type === 'g' ? (header[offset + 4] ?? 0) + 2 : uint32(offset + 4) + 5;
    if (header[offset] === memberField) return header.toString('utf8', offset + 8, offset + 3 + length);
    offset = align(offset + 4 + length, 8);
  }
  return '';
}

function authReply(line: string): string {
  if (line.startsWith('AUTH EXTERNAL')) return `OK ${'0'.repeat(32)}`;
  return line.startsWith('AUTH') ? 'REJECTED EXTERNAL' : 'ERROR';
}

function serve(socket: Socket, onMethod: (member: string) => void): void {
  let pending = Buffer.alloc(0);
  let begun = false;
  const takeLine = (): number => {
    const end = pending.indexOf('\r\n');
    if (end < 0) return 0;
    const line = pending.toString('latin1', 0, end).replace('\0', '');
    begun = line === 'BEGIN';
    if (!begun) socket.write(`${authReply(line)}\r\n`);
    return end + 2;
  };
  const takeMessage = (): number => {
    if (pending.length < 16) return 0;
    const uint32 = (offset: number): number =>
      pending[0] === 0x6c ? pending.readUInt32LE(offset) : pending.readUInt32BE(offset);
    const size = align(16 + uint32(12), 8) + uint32(4);
    if (pending.length < size) return 0;
    if (pending[1] === methodCall) {
      onMethod(memberOf(pending.subarray(0, 16 + uint32(12)), uint32));
      socket.write(emptyListReply(uint32(8)));
    }
    return size;
  };
  socket.on('error', () => undefined);
  socket.on('data', (chunk) => {
    pending = Buffer.concat([pending, chunk]);
    for (let taken; (taken = begun ? takeMessage() : takeLine()) > 0;) pending = pending.subarray(taken);
    if (pending.length > maxMessageBytes) socket.destroy();
  });
}

export function dbusServer(onMethod: (member: string) => void): Server {
  return createServer((socket) => serve(socket, onMethod));
}

export const isDbusRead = (member: string): boolean => /^(Hello|AddMatch|RemoveMatch|Subscribe|Get|List)/.test(member);
