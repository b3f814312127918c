// The reference's controller with an admission webhook. It first prints what its container was given.
import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:https';
import { hostname } from 'node:os';
import { json } from 'node:stream/consumers';

const read = (path) => readFileSync(path, 'utf8');
const isWritable = (path) => {
  try {
    writeFileSync(path, '');
    return true;
  } catch {
    return false;
  }
};
console.log(
  JSON.stringify({
    args: process.argv.slice(2),
    env: process.env,
    hostname: hostname(),
    files: ['/etc/app/level', '/etc/one.conf', '/etc/login/password', '/etc/pod/labels'].map(read),
    mode: statSync('/etc/login/password').mode & 0o777,
    writable: ['/cache/new', '/etc/app/new', '/app/new'].filter(isWritable),
    seesMachine: existsSync('/usr/share'),
  }),
);

createServer({ cert: read('/certs/tls.crt'), key: read('/certs/tls.key') }, async (incoming, response) => {
  const { request, ...review } = await json(incoming);
  console.log(`${incoming.url.split('?')[0]} was asked about ${request.name} by ${request.userInfo.username}`);
  response.setHeader('content-type', 'application/json');
  response.end(JSON.stringify({ ...review, response: { uid: request.uid, allowed: true } }));
}).listen(9443);

await import('./main.mjs');
