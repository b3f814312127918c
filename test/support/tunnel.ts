import { createServer } from 'node:http';
import { connect } from 'node:net';
import { listenOnLoopback } from '../../helpers/system/ports.js';

/** A CONNECT proxy that leads every name to one port of this machine, and notes the names. It can be switched off. */
export async function startTunnel(port) {
  const tunnel = { asked: [], open: true, refused: 0 };
  const sockets = new Set();
  const server = createServer().on('connect', ({ url }, socket) => {
    tunnel.asked.push(url);
    if (!tunnel.open) return ((tunnel.refused += 1), socket.destroy());
    const inner = connect(port, '127.0.0.1');
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    for (const [from, to] of [
      [socket, inner],
      [inner, socket],
    ])
      sockets.add(from.on('error', () => to.destroy()).pipe(to));
  });
  function cut() {
    tunnel.open = false;
    sockets.forEach((socket) => socket.destroy());
  }
  function close() {
    cut();
    server.close();
  }
  return Object.assign(tunnel, { url: `http://127.0.0.1:${await listenOnLoopback(server)}`, cut, close });
}
