import { constants, crc32, deflateRawSync } from 'node:zlib';

const header = Buffer.of(0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 0xff);
const lengthAtOnce = 1024 * 1024;

/**
 * The gzip of a text that is never in memory whole. zlib's streams cannot be waited for in a synchronous function, and a
 * browser refuses several gzip members in a row, so this frames the deflated parts as one member.
 */
export function gzipParts(parts: Iterable<string>): Buffer {
  const blocks = [header];
  let [pending, checksum, size] = ['', 0, 0];
  const deflate = (finishFlush: number): void => {
    const bytes = Buffer.from(pending);
    blocks.push(deflateRawSync(bytes, { finishFlush }));
    [pending, checksum, size] = ['', bytes.length > 0 ? crc32(bytes, checksum) : checksum, size + bytes.length];
  };
  for (const part of parts) if ((pending += part).length >= lengthAtOnce) deflate(constants.Z_SYNC_FLUSH);
  deflate(constants.Z_FINISH);
  const trailer = Buffer.alloc(8);
  trailer.writeUInt32LE(checksum);
  trailer.writeUInt32LE(size % 2 ** 32, 4);
  return Buffer.concat([...blocks, trailer]);
}
