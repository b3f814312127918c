import { join } from 'node:path';
import { expect } from 'chai';
import { deleteCommand, findKind, runKind } from '../../clusters/kind/kind-command.js';
import { folderWith } from '../support/files.js';

const script = (...lines) => ['#!/bin/sh', ...lines, ''].join('\n');
const messageOf = (promise) => promise.then(String, ({ message }) => message);

describe("kind's engine", () => {
  const { PATH } = process.env;
  const findAmong = (programs) => {
    process.env.PATH = folderWith({ kind: script(), ...programs });
    return findKind();
  };
  afterEach(() => (process.env.PATH = PATH));

  it('is Docker when that answers', async () => {
    const { env } = await findAmong({ docker: script('echo Docker version 28.0.0'), podman: script() });
    expect(env).to.deep.equal({ KIND_EXPERIMENTAL_PROVIDER: 'docker' });
    expect(deleteCommand('mine', env)).to.equal('kind delete cluster --name mine');
  });

  it('is Podman when the docker command is Podman', async () => {
    const { env } = await findAmong({
      docker: script('exec podman "$@"'),
      podman: script('echo podman version 5.0.0'),
    });
    expect(deleteCommand('mine', env)).to.equal('KIND_EXPERIMENTAL_PROVIDER=podman kind delete cluster --name mine');
  });

  it('is quoted when it refuses', async () => {
    expect(
      await messageOf(findAmong({ docker: script('echo permission denied on the socket >&2', 'exit 1') })),
    ).to.equal(
      [
        'kind needs a running container engine, and "docker info" and "podman info" failed.',
        '  docker:',
        '    permission denied on the socket',
        'Correct that, or use --cluster local, which needs no containers.',
      ].join('\n'),
    );
  });
});

describe('a failure of kind', () => {
  it('keeps the line that says what failed, however much follows it', async () => {
    const frames = Array.from({ length: 40 }, (_, line) => `echo frame ${line} >&2`);
    const path = join(folderWith({ kind: script('echo ERROR: failed to init node >&2', ...frames, 'exit 1') }), 'kind');
    expect(await messageOf(runKind({ path, env: {} }, ['create', 'cluster']))).to.match(
      /^kind create cluster failed:\n {4}ERROR: failed to init node\n {4}\.\.\.\n {4}frame 30\n[^]*frame 39\nCorrect that/,
    );
  });
});
