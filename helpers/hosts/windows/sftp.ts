import { constants } from 'node:fs';
import ssh2, { type Attributes, type SFTPWrapper } from 'ssh2';

const { OK, FAILURE } = ssh2.utils.sftp.STATUS_CODE;
const folder: Attributes = { mode: constants.S_IFDIR | 0o755, uid: 0, gid: 0, size: 0, atime: 0, mtime: 0 };

const keptBytes = 1024 * 1024;
const mostChunks = 256;

/** Takes uploads, and tells of their paths, their sizes and how they start. Every folder exists. */
export function serveSftp(sftp: SFTPWrapper, onUpload: (path: string, bytes: number, start: Buffer) => void): void {
  const open = new Map<string, { path: string; bytes: number; chunks: Buffer[] }>();
  let handles = 0;
  sftp.on('STAT', (id: number) => sftp.attrs(id, folder));
  sftp.on('LSTAT', (id: number) => sftp.attrs(id, folder));
  for (const request of ['MKDIR', 'SETSTAT', 'FSETSTAT']) sftp.on(request, (id: number) => sftp.status(id, OK));
  sftp.on('OPEN', (id: number, path: string) => {
    const handle = String((handles += 1));
    open.set(handle, { path, bytes: 0, chunks: [] });
    sftp.handle(id, Buffer.from(handle));
  });
  sftp.on('WRITE', (id: number, handle: Buffer, offset: number, data: Buffer) => {
    const file = open.get(handle.toString());
    if (file) file.bytes = Math.max(file.bytes, offset + data.length);
    if (offset < keptBytes && file && file.chunks.length < mostChunks) file.chunks.push(Buffer.from(data));
    sftp.status(id, file ? OK : FAILURE);
  });
  sftp.on('CLOSE', (id: number, handle: Buffer) => {
    const file = open.get(handle.toString());
    open.delete(handle.toString());
    if (file) onUpload(file.path, file.bytes, Buffer.concat(file.chunks));
    sftp.status(id, file ? OK : FAILURE);
  });
  // A client that has finished waits for the server to close its side too.
  sftp.on('end', () => sftp.end());
}
