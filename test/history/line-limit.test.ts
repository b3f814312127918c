import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { maxLineBytes, readHistory } from '../../helpers/history/reader.js';
import { Secrets } from '../../helpers/history/secrets.js';
import { HistoryWriter } from '../../helpers/history/writer.js';
import { SetupError } from '../../helpers/system/setup-error.js';
import { passing, saveRun } from '../reports/saved-runs.js';
import { newFolder } from '../support/nlc.js';

describe("a history's line", () => {
  function readPadded(line: number, bytes: number) {
    const path = join(saveRun([passing()]), 'scenarios/drain/a-rollout/history.jsonl');
    const lines = readFileSync(path, 'utf8').split('\n');
    writeFileSync(path, lines.with(line - 1, lines[line - 1].padEnd(bytes)).join('\n'));
    return readHistory(path, expect.fail);
  }

  it('is read up to the limit, and refused beyond it', () => {
    expect(readPadded(2, maxLineBytes).incomplete).to.equal(undefined);
    expect(() => readPadded(1, maxLineBytes + 1)).to.throw(SetupError, 'history.jsonl:1 is longer');
    expect(() => readPadded(2, maxLineBytes + 1)).to.throw(
      SetupError,
      'history.jsonl:2 is longer than the limit of 1048576 bytes',
    );
  });

  it('is not written beyond the limit, and its history passes nothing', () => {
    const path = join(newFolder(), 'history.jsonl');
    const writer = new HistoryWriter(path, passing().header, new Secrets(), () => undefined);
    writer.record({ type: 'process', role: 'controller', what: 'exited', detail: 'a'.repeat(maxLineBytes) });
    expect(readHistory(path, expect.fail).incomplete).to.equal(
      'the harness broke: an event is larger than the limit of 1048576 bytes',
    );
  });
});
