import { expect } from 'chai';
import { afterHandOver } from '../../helpers/verdicts/hand-over.js';
import { requirement } from '../../helpers/verdicts/requirement.js';
import { survivesRestart } from '../../suites/drain/requirements/survives-restart.js';
import { DrainStory } from '../support/drain-story.js';

const handsOver = requirement({
  ...survivesRestart,
  check: (history) => afterHandOver(history, 'controller', () => survivesRestart.check(history)),
});

describe('a hand-over', () => {
  let story;
  const happens = (what, replica?) =>
    story.record({ type: 'process', role: 'controller', replica, what, detail: what, rv: story.rv });
  const finish = () => {
    story.drain('a');
    story.finish('a');
    story.roll('b');
    story.reportUpdated();
  };

  beforeEach(() => {
    story = new DrainStory(['a', 'b']);
    happens('started');
    happens('started', 2);
    story.changeConfig();
    story.target('a');
    story.request('drain', 'a');
  });

  for (const leader of [undefined, 2])
    it(`passes when the other finishes the work of replica ${leader ?? 1}`, () => {
      happens('stopped', leader);
      finish();
      expect(story.outcome(handsOver)).to.equal('pass: the other replica finished the work of the one that was killed');
    });

  it('fails when the other never takes over', () => {
    happens('stopped');
    story.expire();
    expect(story.outcome(handsOver)).to.equal('fail: a got no acknowledgement of drain-new');
  });

  it('is not shown by a leader that came back', () => {
    happens('stopped');
    happens('started');
    finish();
    expect(story.outcome(handsOver)).to.equal(
      'inconclusive: no replica of the controller was killed for good while another ran',
    );
  });
});
