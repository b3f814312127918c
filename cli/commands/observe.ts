import { observe as watch } from '../../runner/live/observe.js';
import type { ObserveOptions } from '../../runner/options.js';
import { Narrator } from '../narrator.js';

export function observe(options: ObserveOptions): Promise<number> {
  const narrator = new Narrator();
  return narrator.exitCodeOf(watch(options, narrator.control({})));
}
