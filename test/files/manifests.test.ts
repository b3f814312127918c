import { symlinkSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { expect } from 'chai';
import { execa } from 'execa';
import { stringify } from 'yaml';
import { checkCrds, readCrds, takeCrds } from '../../clusters/crds.js';
import { readManifests } from '../../helpers/system/manifests.js';
import { SetupError } from '../../helpers/system/setup-error.js';
import { folderWith } from '../support/files.js';
import { kubectl, needKubectl } from '../support/kubectl.js';
import { newFolder } from '../support/nlc.js';

const object = (name) => ({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name }, data: { word: 'café' } });
const [a, b] = [object('a'), object('b')];
const both = `${stringify(a)}---\n${stringify(b)}`;
const fileOf = (content) => join(folderWith({ 'f.yaml': content }), 'f.yaml');
const objectsIn = (content) => readManifests([fileOf(content)]).map(({ object }) => object);

function complaint(read, files) {
  const folder = folderWith(files);
  try {
    read(folder);
  } catch (error) {
    expect(error).to.be.instanceOf(SetupError);
    return error.message.replaceAll(`${folder}/`, '').replace(folder, '.');
  }
  return expect.fail('it was accepted');
}

const forms = {
  'as two documents': both,
  'between empty documents': `---\n# nothing\n---\n${both}---\n`,
  'with a byte order mark and CRLF': `\uFEFF${both.replaceAll('\n', '\r\n')}`,
  'in UTF-16': Buffer.from(`\uFEFF${both}`, 'utf16le'),
  'in big-endian UTF-16': Buffer.from(`\uFEFF${both}`, 'utf16le').swap16(),
  'as a List': stringify({ apiVersion: 'v1', kind: 'List', items: [a, b] }),
  'as a list from the API server': JSON.stringify({
    apiVersion: 'v1',
    kind: 'ConfigMapList',
    items: [a, b].map(({ metadata, data }) => ({ metadata, data })),
  }),
  'as one JSON object after another': [a, b].map((one) => JSON.stringify(one, null, '\t')).join('\n'),
};

const words = `apiVersion: example.com/v1
kind: Words
metadata: { name: words }
spec:
  words: [yes, No, on, OFF, y, n, yEs, ~, Null, "", 0644, 0o644, 089, 0x1F, -0x1f, 0b11, 1_000, _1, ._5, 4.10, 1e3, .5,
    5., +1, 1:30, 2020-01-01, 1.2.3, =, "yes", !!str 1, !!int "3", !!binary aGk=, !own 12, 1e999, 0x, Infinity]
  base: &base { a: 1, c: 1 }
  merged: { a: 2, <<: *base, c: 3 }
  mergedTwo: { <<: [{ a: 5 }, *base] }
  twice: { a: 1, a: 2 }
  keys: { yes: 1, 010: 2, 1.50: 3, "no": 4, "<<": 5 }
`;

describe('Kubernetes objects in files', () => {
  for (const [form, content] of Object.entries(forms))
    it(`are read ${form}`, () => expect(objectsIn(content)).to.deep.equal([a, b]));

  describe('mean what kubectl takes them to mean', () => {
    needKubectl();
    for (const [form, content] of Object.entries({ ...forms, 'in every word and merge': words }))
      it(form, async () => {
        const { stdout, stderr } = await kubectl([
          'patch',
          '--local',
          '--type=merge',
          '-p{}',
          '-ojson',
          '-f',
          fileOf(content),
        ]);
        expect(stderr).to.equal('');
        expect(objectsIn(content)).to.deep.equal(JSON.parse(`[${stdout.replaceAll('}\n{', '},{')}]`));
      });
  });

  it('come from subfolders too, each with its file and line, but not from hidden files or a loop of links', () => {
    const folder = folderWith({
      'a.YAML': both,
      'b/c.json': JSON.stringify(object('c')),
      'README.md': '# {',
      '._a.YAML': Buffer.from([0, 5, 22, 7]),
      '.github/ci.yml': 'on: push',
    });
    symlinkSync(folder, join(folder, 'b/loop'));
    expect(
      readManifests([folder]).map(
        ({ object, file, line }) => `${object.metadata.name} ${relative(folder, file)}:${line}`,
      ),
    ).to.deep.equal(['a a.YAML:1', 'b a.YAML:7', 'c b/c.json:1']);
  });

  it('lose the metadata that another cluster gave them', () => {
    const metadata = {
      name: 'a',
      uid: 'u',
      resourceVersion: '7',
      creationTimestamp: null,
      managedFields: [],
      labels: null,
    };
    expect(objectsIn(stringify({ ...a, metadata }))).to.deep.equal([a]);
  });

  for (const [files, message] of [
    [{ 'f.yaml': 'apiVersion: v1\nkind: List\nitems:\n- {}\n' }, 'f.yaml:4: items[0].kind: is missing. Add it.'],
    [{ 'f.yaml': `${both}---\napiVersion: v1\nkind: Pod\n` }, 'f.yaml:14: metadata.name: is missing. Add it.'],
    [{ 'f.yaml': '- a\n' }, 'f.yaml:1: expected a Kubernetes object, with apiVersion, kind and metadata.'],
    [
      { 'f.yaml': 'name: {{ .Values.name }}\n' },
      'f.yaml:1: a key must be text. If this is a template, render it first.',
    ],
    [{ 'f.yaml': 'a: &a [*a]\n' }, 'f.yaml:1: this alias is inside its own anchor. Remove it.'],
    [{ 'f.yaml': Buffer.from(both, 'utf16le') }, 'f.yaml is not UTF-8 text. Save it as UTF-8.'],
    [
      { 'kustomization.yaml': 'resources: [a.yaml]\n' },
      'kustomization.yaml:1: this is a kustomization. Save what `kubectl kustomize` prints, and name that file.',
    ],
  ])
    it(`are refused with ${message}`, () =>
      expect(complaint((folder) => readManifests([folder]), files)).to.equal(message));
});

describe('--crds', () => {
  const head = { apiVersion: 'apiextensions.k8s.io/v1', kind: 'CustomResourceDefinition' };
  const crd = (kind, namespaced = false) => ({
    ...head,
    metadata: { name: `${kind.toLowerCase()}s.example.com` },
    spec: { group: 'example.com', names: { kind }, scope: namespaced ? 'Namespaced' : 'Cluster', versions: [] },
  });

  it('takes a single file', () => expect(readCrds(fileOf(stringify(crd('A'))))).to.deep.equal([crd('A')]));

  it('is read once for a run, and again for the next', () => {
    const file = fileOf(stringify(crd('A')));
    checkCrds(file);
    writeFileSync(file, stringify(crd('B')));
    expect([takeCrds(file), takeCrds(file)]).to.deep.equal([[crd('A')], [crd('B')]]);
  });

  it('takes a pipe', async () => {
    const pipe = join(newFolder(), 'pipe');
    await execa('mkfifo', [pipe]);
    const writer = execa('cp', [fileOf(stringify(crd('A'))), pipe]);
    expect([readCrds(pipe), readCrds(pipe)]).to.deep.equal([[crd('A')], [crd('A')]]);
    await writer;
  });

  it('takes a List beside another file, and passes over what is no definition', () => {
    const folder = folderWith({
      'a.yaml': stringify({ apiVersion: 'v1', kind: 'List', items: [crd('A'), a] }),
      'b.yaml': stringify(crd('B')),
      'kustomization.yaml': 'resources: [a.yaml]\n',
    });
    expect(readCrds(folder)).to.deep.equal([crd('A'), crd('B')]);
  });

  it("lets the folder's own definition count over a subfolder's", () => {
    const folder = folderWith({ 'a.yaml': stringify(crd('A')), 'old/a.yaml': stringify(crd('A', true)) });
    expect(readCrds(folder).at(-1)).to.deep.equal(crd('A'));
  });

  for (const [content, message] of [
    [{ ...head, spec: {} }, 'f.yaml:1: metadata.name: is missing. Add it.'],
    [
      { ...crd('A'), spec: {} },
      'f.yaml:1: spec.group is missing. If this file is a patch, name only the whole definitions.',
    ],
    [
      { ...crd('A'), apiVersion: 'apiextensions.k8s.io/v1beta1' },
      'f.yaml:1: apiVersion must be apiextensions.k8s.io/v1, the only one that Kubernetes has served since 1.22.',
    ],
    [a, '. holds no CustomResourceDefinition. Name a YAML or JSON file, or a folder of them.'],
  ])
    it(`is refused with ${message}`, () =>
      expect(complaint(readCrds, { 'f.yaml': stringify(content) })).to.equal(`--crds: ${message}`));
});
