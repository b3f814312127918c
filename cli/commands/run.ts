import { counted } from '../../helpers/verdicts/requirement.js';
import { plain, shellLine } from '../../reports/terminal/text.js';
import type { RunListener } from '../../runner/listener.js';
import type { RunOptions } from '../../runner/options.js';
import { runAnywhere } from '../../runner/run.js';
import { liveListener } from '../consent.js';
import { Narrator, shardLabel } from '../narrator.js';

function labListener(narrator: Narrator, { defect, schedule }: RunOptions): RunListener {
  return {
    planned(plan, scenarios) {
      narrator.begin(scenarios, plan);
      const judged = `${plain(plan.target.name)}${defect ? ` with the defect ${defect}` : ''}`;
      if (schedule === undefined)
        console.log(
          `Judging ${judged} in ${counted(scenarios, 'scenario')}${shardLabel(plan.shard)}, seed ${plan.seed}`,
        );
    },
    replaying: (target, described) => console.log(plain(`Replaying against ${target}: ${described}`)),
    kept(scenario, kubeconfig) {
      const command = shellLine(['export', `KUBECONFIG=${kubeconfig}`]);
      console.log(`\n${scenario} is still running. Look at it, then press Ctrl-C:\n  ${command}`);
    },
  };
}

export function run(options: RunOptions): Promise<number> {
  const narrator = new Narrator();
  const listener = options.cluster === 'existing' ? liveListener(narrator) : labListener(narrator, options);
  return narrator.exitCodeOf(runAnywhere(options, narrator.control(listener)));
}
