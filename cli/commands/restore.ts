import { randomBytes } from 'node:crypto';
import { connectToUserCluster } from '../../clusters/existing/connection.js';
import { KubeClient } from '../../helpers/kube/client.js';
import { Journal } from '../../helpers/live/journal.js';
import { takeLease } from '../../helpers/live/lease.js';
import { Undo } from '../../helpers/live/undo.js';
import { plain, plainLines } from '../../reports/terminal/text.js';
import { liveTiming } from '../live/live-plan.js';
import type { LiveOptions } from '../options.js';

export async function restore(options: LiveOptions): Promise<number> {
  const connection = await connectToUserCluster(options);
  const client = new KubeClient(connection);
  console.log(plain(`Context ${connection.context} at ${connection.server.origin}`));
  const release = await takeLease(client, `restore ${randomBytes(3).toString('hex')}`, () => process.exit(3));
  try {
    const journal = await Journal.find(client);
    const problems = journal
      ? await new Undo(client, journal, liveTiming(options), (line) => console.log(plain(line))).everything()
      : [];
    if (problems.length > 0) console.error(plainLines(['Not everything was undone:', ...problems].join('\n')));
    else
      console.log(
        journal ? plain(`Run ${journal.run} is undone.`) : 'There is no journal, so nothing is left to undo.',
      );
    return problems.length > 0 ? 3 : 0;
  } finally {
    await release();
  }
}
