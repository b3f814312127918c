// Just enough of systemd's private D-Bus socket to list a host's units and unit files.
import { createServer, type Server, type Socket } from 'node:net';
import type { Units } from './units.js';

const methodCall = 1;
const memberField = 3;
const maxMessageBytes = 1024 * 1024;
const align = (offset: number, to: number): number => Math.ceil(offset / to) * to;

/** A list of structures whose fields are text, or numbers where the signature has a `u`. */
export interface DbusList {
  signature: string;
  rows: (string | number)[][];
}

const emptyList: DbusList = { signature: 'a(ss)', rows: [] };

function uint32Of(value: number): Buffer {
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32LE(value);
  return bytes;
}

const padded = (bytes: Buffer, to: number): Buffer => Buffer.concat([bytes], align(bytes.length, to));

function listReply(replySerial: number, { signature, rows }: DbusList): Buffer {
  let items: Buffer = Buffer.alloc(0);
  for (const row of rows) {
    items = padded(items, 8);
    for (const field of row) {
      const parts =
        typeof field === 'number' ? [uint32Of(field)] : [uint32Of(Buffer.byteLength(field)), Buffer.from(`${field}\0`)];
      items = Buffer.concat([padded(items, 4), ...parts]);
    }
  }
  const body = Buffer.concat([padded(uint32Of(items.length), 8), items]);
  const fields = Buffer.concat([
    Buffer.from('\x05\x01u\0'),
    uint32Of(replySerial),
    Buffer.from(`\x08\x01g\0${String.fromCharCode(signature.length)}${signature}\0`),
  ]);
  const start = [Buffer.from([0x6c, 2, 1, 1]), ...[body.length, replySerial, fields.length].map(uint32Of)];
  return Buffer.concat([padded(Buffer.concat([...start, fields]), 8), body]);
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

/** A call that gets no list of its own is answered with an empty one. */
type OnMethod = (member: string) => DbusList | void;

function serve(socket: Socket, onMethod: OnMethod): void {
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
      const list = onMethod(memberOf(pending.subarray(0, 16 + uint32(12)), uint32));
      socket.write(listReply(uint32(8), list?.rows ? list : emptyList));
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

export function dbusServer(onMethod: OnMethod): Server {
  return createServer((socket) => serve(socket, onMethod));
}

export const isDbusRead = (member: string): boolean => /^(Hello|AddMatch|RemoveMatch|Subscribe|Get|List)/.test(member);

/** systemd loads only the units that something wants, so a disabled one has a file and is not among the units. */
export function unitList(member: string, units: Units): DbusList | undefined {
  if (member === 'ListUnitFiles')
    return { signature: 'a(ss)', rows: units.names.map((name) => [units.pathOf(name), units.stateOf(name) ?? '']) };
  if (member !== 'ListUnits') return undefined;
  const rows = units.having('enabled').map((name) => [name, name, 'loaded', 'active', 'running', '', '/', 0, '', '/']);
  return { signature: 'a(ssssssouso)', rows };
}
