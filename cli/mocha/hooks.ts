// Mocha's root hooks. They run once per file and in any worker, so each scenario borrows its cluster from the lab.
import { createConnection } from 'node:net';
import { scenarioFolder } from '../../helpers/history/saved-run.js';
import { runScenario } from '../../helpers/scenario/run-scenario.js';
import type { SpecContext } from '../../helpers/scenario/spec.js';
import { isOutOfSpace } from '../../helpers/system/disk.js';
import { Scratch } from '../../helpers/system/scratch.js';
import { requirements } from '../../suites/catalogue.js';
import { castFor } from '../../targets/launcher.js';
import { labVariable, messagesOn, send, type ToWorker } from '../lab/messages.js';

const perform: SpecContext['perform'] = async (scenario, orderIndex) => {
  const lab = createConnection(process.env[labVariable] ?? '').on('error', () => undefined);
  const messages = messagesOn<ToWorker>(lab);
  try {
    send(lab, { type: 'borrow', order: orderIndex, scenario: scenario.id, pid: process.pid });
    const { value: loan } = await messages.next();
    if (loan?.type !== 'loan') return undefined;

    const { order, cluster, certificate } = loan;
    const folder = scenarioFolder(order.folder, scenario.id);
    const cast = castFor(scenario.role, order.target, order.standIn);
    const stage = {
      cluster,
      cast,
      certificate,
      folder,
      scratch: new Scratch(loan.scratch),
      seed: order.seed,
      nodes: order.nodes,
    };
    const selected = requirements.filter(({ id }) => order.selected.includes(id));
    const { findings, clean } = await runScenario(scenario, stage, selected, {
      notNeeded: messages.next(),
      onWait: (goal) => send(lab, { type: 'waiting', goal }),
      onFailure: (finding) => send(lab, { type: 'failure', finding }),
      async onJudged(result) {
        send(lab, { type: 'judged', findings: result.findings });
        // A kept scenario runs until the lab ends this process.
        if (order.keep && result.findings.some(({ verdict }) => verdict === 'fail')) await new Promise(() => undefined);
      },
    });
    send(lab, { type: 'return', clean });
    return { findings, folder };
  } finally {
    lab.end();
  }
};

// When its reporter cannot write, Mocha swallows the error and never finishes the file.
function leaveIfOutOfSpace(reason: unknown): void {
  if (isOutOfSpace(reason)) process.exit(2);
}

export const mochaHooks = {
  beforeAll(this: SpecContext): void {
    this.perform = perform;
    // Mocha removes them after each file.
    if (process.env.MOCHA_WORKER_ID)
      process.on('unhandledRejection', leaveIfOutOfSpace).prependListener('uncaughtException', leaveIfOutOfSpace);
  },
};
