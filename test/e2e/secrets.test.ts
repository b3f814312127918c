import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { BackgroundRun, filesUnder } from '../support/background-run.js';
import { targetFile } from '../support/files.js';

// A careless target. It watches a collection, keeps one field of each object in a file of its own, and logs that field in
// many encodings. Then it runs the real role.
const wrapper = `
const fs = require('fs');
const [collection, field, program, ...args] = process.argv.slice(2);
const { clusters: [{ cluster }], users: [{ user }] } = JSON.parse(fs.readFileSync(process.env.KUBECONFIG));
const options = {
  ca: Buffer.from(cluster['certificate-authority-data'], 'base64'),
  headers: { authorization: 'Bearer ' + user.token },
};
require('https').get(cluster.server + collection + '?watch=1', options, (events) => {
  require('readline').createInterface({ input: events }).on('line', (line) => {
    const { object } = JSON.parse(line);
    const value = object.data ? atob(object.data[field] ?? '') : object.spec[field];
    if (!value) return;
    fs.appendFileSync(__dirname + '/seen-' + field, JSON.stringify(value) + '\\n');
    for (const text of [value, JSON.stringify(value), encodeURIComponent(value)])
      console.log('leak', text, ...['', '1', '12'].map((start) => btoa(start + text)));
  });
  require('child_process').spawn(program, args, { stdio: 'inherit' });
});`;

const watched = {
  operator: ['/apis/config.openshift.io/v1/proxies', 'httpsProxy'],
  windows: ['/api/v1/secrets', 'private-key.pem'],
};
const wrapped = (role) =>
  `  ${role}: { command: ${JSON.stringify(['${node}', '${wrapper}', ...watched[role], '${node}', '${main}', role])} }`;
const target = targetFile(
  'extends: reference',
  'variables: { wrapper: ./wrapper.cjs }',
  'roles:',
  ...Object.keys(watched).map(wrapped),
);

/** The text itself, and the middle of its base64 at each alignment. */
const spellings = (text) => [text, ...[0, 1, 2].map((start) => btoa(text.slice(start)).slice(0, -4))];

function expectNowhere(saved, secrets) {
  const forms = secrets.flatMap((secret) => [secret, encodeURIComponent(secret)]).flatMap(spellings);
  const leaks = saved.filter(({ text }) => forms.some((form) => text.includes(form)));
  expect(leaks.map(({ path }) => path)).to.deep.equal([]);
}

describe('a run whose target logs', () => {
  let run, saved;

  before(async () => {
    run = new BackgroundRun(['--target', 't.yaml', '--only', 'proxy/reconfigures,windows/user-data-follows-key'], {
      files: { 't.yaml': target, 'wrapper.cjs': wrapper },
    });
    const { exitCode, all } = await run.ended;
    expect(exitCode, all).to.equal(0);
    saved = [...filesUnder(run.out), { path: 'the output', text: all }];
  });

  function leaksOf(role) {
    const lines = readFileSync(join(run.cwd, `seen-${watched[role][1]}`), 'utf8')
      .trim()
      .split('\n');
    const log = saved.flatMap(({ path, text }) => (path.endsWith(`/${role}.log`) ? [text] : [])).join('\n');
    return { log, values: [...new Set(lines)].map((line) => JSON.parse(line)) };
  }

  it('proxy passwords saves none, and still tells the proxies apart', () => {
    const { log, values } = leaksOf('operator');
    // Its letters and digits, which no encoding but base64 changes.
    const passwords = values.flatMap((url) => /^\w{12,}/.exec(new URL(url).password) ?? []);
    expect(new Set(passwords).size).to.equal(3);
    expect(log).to.include('leak http://user:[secret]@').and.include('HTTPS_PROXY=http://user:[secret]@');
    expectNowhere(saved, passwords);
    const urls = Object.values(run.histories)
      .join()
      .match(/http:\/\/user:\[\w{12}\]@proxy\.invalid/g);
    expect(new Set(urls).size).to.equal(2);
  });

  it('private keys saves none', () => {
    const { log, values } = leaksOf('windows');
    expect(values).to.have.length(3);
    expect(log).to.include('PRIVATE KEY-----\n[secret]\n');
    expectNowhere(
      saved,
      values.flatMap((key) => key.match(/^[\w+/=]{24,}$/gm)),
    );
  });
});
