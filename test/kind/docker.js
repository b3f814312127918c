#!/usr/bin/env node
// Stands in for the docker command, as far as kind uses it. A "container" is a folder, and a control plane that the test runs.
import { spawnSync } from 'node:child_process';
import { appendFileSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const args = process.argv.slice(2);
const line = args.join(' ');
const isPodman = process.argv[1].endsWith('podman');
const folder = join(process.env.STAND_IN, 'containers');
const containers = readdirSync(folder);
const container = args.find((word) => containers.includes(word));
const file = (name) => join(folder, container, name);
appendFileSync(join(process.env.STAND_IN, 'calls'), `${line}\n`);

function refuse(message) {
  console.error(message);
  process.exit(1);
}

async function ask(step, name = container) {
  const response = await globalThis.fetch(`${process.env.STAND_IN_URL}/${step}/${name}`);
  if (!response.ok) refuse(await response.text());
}

function run() {
  const name = args[args.indexOf('--name') + 1];
  mkdirSync(join(folder, name));
  return ask('run', name);
}

async function remove() {
  await ask('remove');
  rmSync(join(folder, container), { recursive: true });
}

function inspect() {
  if (line.includes('io.x-k8s.kind.role')) return 'control-plane';
  if (line.includes('IPAddress')) return '172.18.0.2,';
  const HostPort = container && existsSync(file('port')) && readFileSync(file('port'), 'utf8');
  if (line.includes('HostPort')) return `127.0.0.1\t${HostPort}`;
  if (line.includes('NetworkSettings.Ports'))
    return JSON.stringify({ '6443/tcp': [{ HostIp: '127.0.0.1', HostPort }] });
  return '';
}

async function exec() {
  if (!container) refuse('No such container');
  // This machine's loopback is the node's too.
  if (args.includes('perl'))
    process.exit(spawnSync('perl', args.slice(args.indexOf('perl') + 1), { stdio: 'inherit' }).status ?? 1);
  const input = args.includes('-i') ? readFileSync(0) : '';
  if (line.endsWith('/dev/stdin /kind/kubeadm.conf')) return writeFileSync(file('kubeadm.conf'), input);
  if (line.includes('kubeadm init')) return ask('init');
  if (line.includes('default-cni.yaml')) return ask('cni');
  if (line.includes('/kind/version')) return 'v1.34.3';
  if (line.includes('cat /etc/kubernetes/admin.conf')) return readFileSync(file('admin.conf'), 'utf8');
  return line.includes('get nodes') ? "'True'" : '';
}

function list() {
  const clusterOf = (name) => name.replace(/-control-plane$/, '');
  if (line.includes('.Names'))
    return containers.filter((name) => line.includes(`cluster=${clusterOf(name)} `)).join('\n');
  // As Podman 6 answers kind up to 0.32.
  if (isPodman && line.includes('index .Labels')) refuse('Error: template: ps: error calling index');
  return containers.map(clusterOf).join('\n');
}

const answers = {
  '-v': () => (isPodman ? 'podman version 5.0.0' : 'Docker version 28.0.0, build 0'),
  '--version': () => answers['-v'](),
  info: () => (line.includes('json') ? JSON.stringify({ CgroupVersion: '2', host: { cgroupVersion: 'v2' } }) : ''),
  network: () => (args[1] === 'ls' ? '0123456789ab' : ''),
  volume: () => (args[1] === 'create' ? 'volume' : ''),
  logs: () => 'Reached target Multi-User System.',
  run,
  rm: remove,
  ps: list,
  inspect,
  exec,
};
const answer = await answers[args[0]]?.();
if (answer) console.log(answer);
