import { createServer } from 'node:http';
import { connect } from 'node:net';
import { listenOnLoopback } from '../../helpers/system/ports.js';

/** A CONNECT proxy that leads every name to one port of this machine, and notes the names. */
export async function startTunnel(port) {
  const asked = [];
  const server = createServer().on('connect', ({ url }, socket) => {
    asked.push(url);
    const inner = connect(port, '127.0.0.1', () => socket.write('HTTP/1.1 200 OK\r\n\r\n'));
    for (const [from, to] of [
      [socket, inner],
      [inner, socket],
    ])
      from.on('error', () => to.destroy()).pipe(to);
  });
  const url = `http://127.0.0.1:${await listenOnLoopback(server)}`;
  return { url, asked, close: () => void server.close() };
}
