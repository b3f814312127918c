import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { workloadNamespace } from '../../helpers/world/baseline.js';
import { BackgroundRun } from '../support/background-run.js';
import { controller, targetFile } from '../support/files.js';
import { needKubectl } from '../support/kubectl.js';

// Its first start deletes the namespace of the scenarios' pods. Otherwise it is the reference.
const deleter = `#!/bin/sh
if mkdir "$0.ran" 2>/dev/null; then kubectl --cache-dir=/dev/null delete --raw /api/v1/namespaces/${workloadNamespace} >"$0.ran/reply"; fi
exec "$@"
`;

describe('a namespace that the target deletes', () => {
  needKubectl();

  it('is there again for the next scenario', async () => {
    const role = controller(`[./deleter, '\${node}', '\${main}', controller], env: { PATH: '${process.env.PATH}' }`);
    const files = { deleter, 't.yaml': targetFile('extends: reference', role) };
    const run = new BackgroundRun(['--target', 't.yaml', '--only', 'drain/recordons'], { files });
    const { exitCode, all } = await run.ended;
    expect(readFileSync(join(run.cwd, 'deleter.ran/reply'), 'utf8')).to.include('Terminating');
    expect(exitCode, all).to.equal(0);
  });
});
