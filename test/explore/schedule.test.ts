import { join } from 'node:path';
import { expect } from 'chai';
import { packageRoot } from '../../helpers/system/package.js';
import { builtInCatalogue } from '../../runner/catalogue.js';
import { trialIn } from '../../runner/explore/replay.js';
import { scheduleYaml } from '../../runner/explore/schedule.js';
import { folderWith } from '../support/files.js';

const usual = {
  version: 1,
  workload: 'drain',
  role: 'controller',
  disturbance: 'kill',
  step: 'rollout',
  write: { verb: 'update', resource: 'nodes', field: 'unschedulable', to: true },
};
const read = (text) => trialIn(join(folderWith({ 's.yaml': text }), 's.yaml'), builtInCatalogue);

describe('a schedule file', () => {
  it('is read as it was written, also with a byte order mark and CRLF, or as JSON', () => {
    const text = scheduleYaml(usual);
    for (const variant of [text, `\uFEFF${text.replaceAll('\n', '\r\n')}`, JSON.stringify(usual)])
      expect(read(variant)).to.deep.include({ schedule: usual, judges: ['drain/recovers'] });
  });

  it('of version 1 stays readable', () => {
    const { judges, schedule } = trialIn(join(packageRoot, 'test/fixtures/schedule-v1.yaml'), builtInCatalogue);
    expect([judges, schedule.nth]).to.deep.equal([['drain/uncordon-ack-true'], 1]);
  });

  for (const [change, message] of [
    [{ version: 2 }, /version: this nlc reads version 1\. Upgrade it/],
    [{ workload: 'drian' }, /workload: unknown workload\. Did you mean drain\?/],
    [{ role: 'windows' }, /role: is not a role of the drain workload\. Choose from: controller, daemon/],
    [{ step: 'rolout' }, /step: rolout is not a step .* Did you mean rollout\?/],
    [{ step: undefined }, /step: is missing/],
    [{ disturbance: undefined }, /disturbance: is missing/],
    [{ disturbance: 'fail-command' }, /fail-command needs a command/],
    [{ disturbance: 'slow-pod' }, /slow-pod needs a write that evicts or deletes a pod/],
    [{ write: undefined, command: 'logger' }, /command: only a daemon runs host commands/],
    [{ command: 'logger' }, /a schedule has one point/],
    [{ write: { verb: 'delete', resource: 'nodes', field: 'state' } }, /write\.field: only an update/],
    [{ and: { disturbance: 'kill' } }, /and\.disturbance: kill needs a write/],
    [{ and: { disturbance: 'cordon', step: 'rollout' } }, /and\.step: unknown field/],
    [{ nht: 2 }, /nht: unknown field\. Did you mean nth\?/],
    [{ breaks: ['drain/recover'] }, /breaks\[0\]: .* Did you mean drain\/recovers\?/],
  ]) {
    it(`is refused with ${JSON.stringify(change, (_, value) => value ?? null)}`, () => {
      expect(() => read(JSON.stringify({ ...usual, ...change }))).to.throw(message);
    });
  }

  it('that does not exist is refused', () => {
    expect(() => trialIn('nowhere.yaml', builtInCatalogue)).to.throw(
      'nowhere.yaml is not a file. Name a schedule.yaml',
    );
  });
});
