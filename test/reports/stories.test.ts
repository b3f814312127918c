import { expect } from 'chai';
import { withPositions } from '../../reports/page/log-positions.js';
import { buildTimeline } from '../../reports/page/timeline.js';
import { colourlessStory, doubtStories, failureStories } from '../../reports/terminal/failure.js';
import { DrainStory } from '../support/drain-story.js';
import {
  drain,
  failing,
  hostile,
  passing,
  refusedEvictions,
  reportOn,
  resultFor,
  saveRun,
  uncordon,
} from './saved-runs.js';

function storyOf(story, options = {}) {
  const report = reportOn(saveRun([story], options));
  return colourlessStory(report, resultFor(report, drain).findings[0]).split('\n');
}

const stuck = () => refusedEvictions('drain/stuck', 0);

describe('an inconclusive verdict', () => {
  it('tells what was awaited, what was refused and how often, the remedy and the end of the log', () => {
    expect(storyOf(refusedEvictions(), { log: 'first\nagain\nagain\n\nlast\n' }).slice(1)).to.deep.equal([
      '  awaited: the target, for 5 s',
      '  last state: stuck',
      '  refused: 404, 70 times, to the controller: POST /api/v1/namespaces/web/pods/pod-0/evict',
      '  remedy: An eviction is a POST to /api/v1/namespaces/NAMESPACE/pods/NAME/eviction. Correct the path.',
      '  in: drain/a-wrong-path',
      `  again: nlc run --seed 7 --only ${drain}`,
      '  log: scenarios/drain/a-wrong-path/controller.log',
      '    | first',
      '    | again',
      '    | last',
    ]);
  });

  it('finds the 404s of an older history among its requests, and knows a pod that is gone from a wrong path', () => {
    const story = stuck();
    story.kubelet.create('Pod', 'web/here', { node: 'a' });
    for (const key of ['web/here', 'web/here', 'web/gone'])
      story.controller.request('Pod', { verb: 'create', subresource: 'eviction', key, status: 404 });
    const [{ diagnosis }] = resultFor(reportOn(saveRun([story])), drain).findings;
    expect(diagnosis.refused.map(({ request, count, suspect }) => [request, count, suspect])).to.deep.equal([
      ['CREATE pods/eviction web/here', 2, true],
      ['CREATE pods/eviction web/gone', 1, false],
    ]);
  });

  it('says who exited, and how often', () => {
    const story = stuck();
    for (const detail of ['code 2', 'code 1']) story.process('controller', 'exited', { detail });
    expect(storyOf(story)).to.include.members([
      '  broke: the controller exited by itself 2 times, last with code 1',
      '  remedy: Read why the controller exited at the end of its log.',
    ]);
  });

  it('names the requirement whose failure came first', () => {
    const story = failing('drain/both', 'a', [uncordon, drain]);
    story.fault('an eviction times out');
    expect(storyOf(story)).to.include.members([
      `  failed there: ${uncordon}`,
      '  broke: nothing ran into the fault: an eviction times out',
    ]);
  });

  it('blames a busy machine, and otherwise suggests more time', () => {
    expect(storyOf(stuck()).join()).to.include('raise timing.progress');
    const story = stuck();
    story.events.find(({ type }) => type === 'expiry').busy = 'the machine is too busy';
    expect(storyOf(story).join()).to.include('lower --jobs').and.not.include('raise timing.progress');
  });

  it("keeps a log's text from the terminal, and tells nothing of a scenario that did not run", () => {
    const [told] = doubtStories(reportOn(saveRun([stuck()], { log: hostile })));
    expect(told).to.include('\\u001b[2J').and.not.include('\u001b[2J');
    expect(doubtStories(reportOn(saveRun([], { planned: [stuck()] })))).to.deep.equal([]);
  });
});

describe('a failure of a safety promise', () => {
  it('is not blamed on a request that was refused', () => {
    const story = failing();
    story.record({ type: 'refusal', actor: 'controller', method: 'POST', path: '/api/v1/configmaps', status: 422 });
    expect(failureStories(reportOn(saveRun([story])))[0]).not.to.match(/refused|remedy/);
  });
});

describe('"again"', () => {
  it('names the scenario in which a safety promise failed, although that is not its own', () => {
    const [told] = failureStories(reportOn(saveRun([passing(), failing('drain/a-storm', 'a', [drain])])));
    expect(told).to.include('again: nlc run --seed 7 --only drain/a-storm\n');
  });
});

describe('the log of an event', () => {
  it("is a daemon's for a daemon's request, also one that names no node", () => {
    const story = new DrainStory(['a', 'b']);
    story.header.roles.daemon = { playedBy: 'target' };
    story.process('controller', 'started', { detail: 'controller.log' });
    for (const node of ['a', 'b']) story.process('daemon', 'started', { node, detail: `daemon-${node}.log` });
    story.daemon.get('Node', 'b');
    story.daemon.list('MachineConfig');
    const { marks } = buildTimeline(story.history(), [], []);
    expect(marks.slice(-3, -1).map(({ log, otherLogs = [] }) => [log, ...otherLogs])).to.deep.equal([
      ['daemon-b.log'],
      ['daemon-a.log', 'daemon-b.log'],
    ]);
  });

  it('is placed by its own times where the history does not say how long it was', () => {
    const history = passing().history();
    const positions = (text) => withPositions(history, { name: 'controller.log', text }).positions;
    const expected = [
      [0, 0],
      [2, 1],
      [4, 3],
    ];
    expect(positions('2026-01-01T00:00:00.015Z a\n  more\n2026-01-01T01:00:00.035+01:00 b\n')).to.deep.equal(expected);
    expect(positions('I0101 00:00:00.015000 1 a\n  more\nE0101 00:00:00.035000 1 b\n')).to.deep.equal(expected);
    expect(positions('no time\n2019-01-01T00:00:00Z of another day\n')).to.deep.equal([]);
  });
});
