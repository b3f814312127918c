import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { expect } from 'chai';
import { readHistory } from '../../helpers/history/reader.js';
import { packageRoot } from '../../helpers/system/package.js';
import { findingIn } from '../../helpers/verdicts/finding.js';
import { builtInRequirement } from '../../suites/built-in.js';
import { newFolder } from '../support/nlc.js';
import { pairs } from './pairs.js';

const root = join(packageRoot, 'test/upstream/histories');

function findingsOf(side, id) {
  return readdirSync(join(root, side)).flatMap((file) => {
    const path = join(newFolder(), 'history.jsonl');
    writeFileSync(path, gunzipSync(readFileSync(join(root, side, file))));
    return findingIn(readHistory(path, expect.fail), builtInRequirement(id)) ?? [];
  });
}

describe("upstream's recorded histories", () => {
  for (const { broken, fixed, requirement, reason } of pairs) {
    it(`fail ${requirement} on ${broken}`, () => {
      const failures = findingsOf(broken, requirement).filter(({ verdict }) => verdict === 'fail');
      expect(failures.map((failure) => failure.reason).join('\n')).to.match(reason);
    });

    it(`pass ${requirement} on ${fixed}`, () => {
      const findings = findingsOf(fixed, requirement);
      expect(findings.filter(({ verdict }) => verdict !== 'pass')).to.deep.equal([]);
      expect(findings).not.to.have.length(0);
    });
  }

  it('are all judged', () => {
    expect(readdirSync(root)).to.have.members([...new Set(pairs.flatMap(({ broken, fixed }) => [broken, fixed]))]);
  });
});
