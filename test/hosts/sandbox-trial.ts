// Runs a harmless program in a sandbox, and prints what it could do. A program of its own, so that any user can run it.
//
//   sandbox-trial MOUNT UNMOUNTED BRIDGED_PORT OTHER_PORT
import { statSync } from 'node:fs';
import { RootFolder } from '../../helpers/sandbox/root-folder.js';
import { bridgeTo, sandboxed } from '../../helpers/sandbox/sandbox.js';
import { ProcessGroup } from '../../helpers/system/process-group.js';
import { Scratch } from '../../helpers/system/scratch.js';

const program = `
const fs = require('fs');
const [mount, unmounted, bridged, other] = process.argv.slice(1);
const attempt = (work) => { try { return work() ?? 'done'; } catch (error) { return error.code; } };
const dial = (port) => new Promise((resolve) => require('net').connect(Number(port), '127.0.0.1')
  .on('data', (text) => resolve(String(text))).on('error', (error) => resolve(error.code)));
Promise.all([bridged, other, 22].map(dial)).then(([bridged, other, lowPort]) => {
  fs.symlinkSync('../../../../../../..' + unmounted, '/etc/link');
  console.log(JSON.stringify({
    bridged, other, lowPort,
    uid: process.getuid(),
    writeInside: attempt(() => fs.writeFileSync('/etc/written', '')),
    writeOutside: attempt(() => fs.writeFileSync(unmounted + '/written', '')),
    writeThroughLink: attempt(() => fs.writeFileSync('/etc/link/written', '')),
    writeToMount: attempt(() => fs.writeFileSync(mount + '/written', '')),
    readMount: attempt(() => fs.readFileSync(mount + '/public', 'utf8')),
    readOwnerOnly: attempt(() => fs.readFileSync(mount + '/private', 'utf8')),
  }));
  process.exit(0);
});`;

const args = process.argv.slice(2);
const scratch = Scratch.create();
const root = new RootFolder(scratch.folder('root'), true);
const bridge = bridgeTo(Number(args[2]));
const enclosure = { root, mounts: [args[0]], capabilities: [], bridges: { [args[2]]: bridge, 22: bridge } };
const launch = { command: [process.execPath, '-e', program, ...args], env: {}, cwd: scratch.folder('cwd') };
const group = new ProcessGroup(scratch, sandboxed(launch, enclosure, scratch));
if ((await group.exited).code !== 0) throw new Error(group.lastLines);
console.log(JSON.stringify({ ...JSON.parse(group.lastLines), realUid: statSync(root.outside('/etc/written')).uid }));
