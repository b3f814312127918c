// A worker process. It plays one job at a time, so the limit on memory holds for each job alone.
import { once } from 'node:events';
import { messageOf, SetupError } from '../../helpers/system/setup-error.js';
import { loadCatalogue } from '../catalogue.js';
import type { FromWorker, Job, Place, ToWorker } from '../jobs/job.js';
import { playJob } from '../jobs/play-job.js';

const catalogue = loadCatalogue(process.argv.slice(2));
// Each job tells of it.
catalogue.catch(() => undefined);
const send = (message: FromWorker): void => void process.send?.(message, () => undefined);
let onKilled: (() => void) | undefined;

async function play(job: Job, place: Place, stop: AbortSignal): Promise<void> {
  const notNeeded = once(stop, 'abort');
  try {
    const result = await playJob(job, place, await catalogue, {
      notNeeded,
      onWait: (goal) => send({ type: 'waiting', goal }),
      onFailure: (finding) => send({ type: 'failure', finding }),
      onStream: (lines) => send({ type: 'stream', lines }),
      manual: {
        start: (...args) => send({ type: 'start-role', args }),
        kill(role) {
          send({ type: 'kill-role', role });
          return new Promise((resolve) => (onKilled = resolve));
        },
      },
      onKept(kept) {
        send({ type: 'done', result: kept });
        return once(process, 'disconnect');
      },
    });
    send({ type: 'done', result });
  } catch (error) {
    send({ type: 'error', message: messageOf(error), setup: error instanceof SetupError });
  }
}

let current = new AbortController();
process.on('message', (message: ToWorker) => {
  if (message.type === 'stop') current.abort();
  else if (message.type === 'killed') onKilled?.();
  else void play(message.job, message.place, (current = new AbortController()).signal);
});
process.on('disconnect', () => process.exit());
