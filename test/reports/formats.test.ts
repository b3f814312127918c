import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { parse } from 'yaml';
import { sha256 } from '../../helpers/history/saved-run.js';
import { certificateYaml } from '../../reports/certificate.js';
import { excerpt } from '../../reports/logs.js';
import { markdownSummary } from '../../reports/markdown.js';
import { failureStories } from '../../reports/terminal/failure.js';
import { summary } from '../../reports/terminal/summary.js';
import { programDigests } from '../../runner/program-digests.js';
import { newFolder } from '../support/nlc.js';
import { failing, hostile, passing, reportOn, saveRun, textOf, uncordon } from './saved-runs.js';

const hostileReport = () =>
  reportOn(saveRun([failing('drain/a-timeout', `${hostile}\n# x`)], { target: { name: hostile } }));

describe('the certificate', () => {
  it('says what was judged, where, with whose help and on what evidence', () => {
    const story = passing();
    story.header.roles.daemon = { playedBy: 'harness' };
    const folder = saveRun([story]);
    const { implementation, suiteVersion, runs, profiles, evidence } = parse(certificateYaml(reportOn(folder)));
    expect(implementation).to.deep.equal({
      name: 'mine',
      version: 'abc123',
      roles: ['controller'],
      digests: { controller: `sha256:${'1'.repeat(64)}` },
    });
    expect(suiteVersion).to.equal('0.1.0');
    expect(runs[0]).to.deep.include({ cluster: { kind: 'local', version: 'v1.34.0' }, seed: 7, nodes: 50 });
    expect(profiles[0]).to.deep.include({
      standIns: ['daemon played by the harness'],
      timing: ['settle 0.5 s, progress 5 s'],
    });
    expect(profiles[0].core.statistics).to.deep.equal({ Passed: 1, Failed: 0, Inconclusive: 0, Skipped: 1 });
    const history = 'scenarios/drain/a-rollout/history.jsonl';
    expect(evidence[history]).to.equal(`sha256:${sha256(textOf(folder, history))}`);
  });

  it('keeps a name as it is', () => {
    expect(parse(certificateYaml(hostileReport())).implementation.name).to.equal(hostile);
  });
});

describe('the identity of an interpreted target', () => {
  it('covers its script, and no file that is a secret', () => {
    const [interpreter, script, key] = ['python', 'main.py', 'key'].map((name) => {
      const path = join(newFolder(), name);
      writeFileSync(path, name);
      return path;
    });
    const command = [interpreter, '${script}', '${key}', newFolder(), '${kubeconfig}', 'start'];
    expect(programDigests({ roles: { daemon: { command } }, values: { script, key }, secrets: [key] })).to.deep.equal({
      daemon: sha256('python'),
      'daemon:main.py': sha256('main.py'),
    });
  });
});

describe("a cluster's text", () => {
  it('stays text in Markdown', () => {
    const lines = markdownSummary(hostileReport()).split('\n');
    const escaped = String.raw`\</script\>\<img src=x onerror=alert(1)\> \]\]\> \&bogus; \&lt; "' \| \[a\](b) \`c\` \@d`;
    expect(lines[0]).to.include(escaped);
    expect(lines.find((line) => line.startsWith('|') && line.includes(uncordon))).to.include(escaped);
    const raw = lines.filter((line) => /(?<!\\)<img|^# x/.test(line));
    expect(raw.length).to.be.above(0);
    for (const line of raw) expect(line, 'only in a code block').to.match(/^ {4}/);
  });

  it('cannot steer the terminal', () => {
    const report = hostileReport();
    const printed = [summary(report), ...failureStories(report)].join('\n');
    expect(printed).to.include('\\u001b[2J \\u202e').and.not.include('\u001b[2J').and.not.include('\n# x');
  });
});

describe('a long log', () => {
  it('keeps its start and its end, and says what is left out', () => {
    expect(excerpt(Buffer.from('0123456789'), 'a.log', 4)).to.equal(
      "01\n[6 bytes are left out here. a.log in the scenario's folder has them.]\n89",
    );
  });
});
