import { seconds } from '../../helpers/history/narrate.js';
import { counted } from '../../helpers/verdicts/requirement.js';
import { failureStory } from '../../reports/terminal/failure.js';
import { Progress } from '../../reports/terminal/progress.js';
import { plain } from '../../reports/terminal/text.js';
import { schedulePath } from '../../runner/explore/exploration-plan.js';
import { explore as search, type ExploreListener } from '../../runner/explore/explore.js';
import { describeSchedule } from '../../runner/explore/schedule.js';
import type { ExploreOptions } from '../../runner/options.js';
import { explorationSummary, statusLine } from '../exploration-summary.js';
import { Narrator, shardLabel } from '../narrator.js';

export function explore(options: ExploreOptions): Promise<number> {
  const narrator = new Narrator();
  const listener: ExploreListener = {
    searching({ plan, areas, explorer }) {
      narrator.show(new Progress(0, () => `${seconds(performance.now())}: ${statusLine(areas, explorer)}`));
      const where = `${counted(areas.length, 'workload')}${shardLabel(options.shard)}`;
      console.log(
        `Exploring ${plain(plan.target.name)} in ${where} for up to ${seconds(options.budget)}, seed ${plan.seed}`,
      );
    },
    finished: (trial) => narrator.progress.finish(trial),
    confirmed({ trial, failure }, { folder, plan }) {
      const story = failureStory({ ...failure, schedule: schedulePath(folder, trial.id) }, plan.again);
      narrator.progress.print(
        `\nFound after ${seconds(performance.now())}: ${plain(describeSchedule(trial.schedule))}\n${story}\n`,
      );
    },
    searched({ folder, areas, explorer }) {
      narrator.progress.stop();
      console.log(`\n${explorationSummary(folder, areas, explorer)}`);
    },
  };
  return narrator.exitCodeOf(search(options, narrator.control(listener)));
}
