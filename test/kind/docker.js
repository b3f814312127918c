#!/usr/bin/env node
// Stands in for the docker command, as far as kind uses it. The "container" is a control plane that the test runs.
import { appendFileSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const args = process.argv.slice(2);
const line = args.join(' ');
const file = (name) => join(process.env.STAND_IN, name);
const container = existsSync(file('container')) ? readFileSync(file('container'), 'utf8') : '';
appendFileSync(file('calls'), `${line}\n`);
const isPodman = process.argv[1].endsWith('podman');

function inspect() {
  if (line.includes('io.x-k8s.kind.role')) return 'control-plane';
  if (line.includes('IPAddress')) return '172.18.0.2,';
  const HostPort = readFileSync(file('port'), 'utf8');
  if (line.includes('HostPort')) return `127.0.0.1\t${HostPort}`;
  if (line.includes('NetworkSettings.Ports'))
    return JSON.stringify({ '6443/tcp': [{ HostIp: '127.0.0.1', HostPort }] });
  return '';
}

function exec() {
  if (args.includes('-i')) appendFileSync(file('inputs'), readFileSync(0));
  if (line.includes('/kind/version')) return 'v1.34.3';
  if (line.includes('cat /etc/kubernetes/admin.conf')) return readFileSync(file('admin.conf'), 'utf8');
  return line.includes('get nodes') ? "'True'" : '';
}

function list() {
  const cluster = container.replace(/-control-plane$/, '');
  if (!line.includes('.Names')) return cluster;
  return line.includes(`cluster=${cluster} `) ? container : '';
}

const answers = {
  '-v': () => (isPodman ? 'podman version 5.0.0' : 'Docker version 28.0.0, build 0'),
  '--version': () => answers['-v'](),
  info: () => (line.includes('json') ? JSON.stringify({ CgroupVersion: '2', host: { cgroupVersion: 'v2' } }) : ''),
  network: () => (args[1] === 'ls' ? '0123456789ab' : ''),
  volume: () => (args[1] === 'create' ? 'volume' : ''),
  logs: () => 'Reached target Multi-User System.',
  run: () => writeFileSync(file('container'), args[args.indexOf('--name') + 1]),
  rm: () => rmSync(file('container'), { force: true }),
  ps: list,
  inspect,
  exec,
};
const answer = answers[args[0]]?.();
if (answer) console.log(answer);
