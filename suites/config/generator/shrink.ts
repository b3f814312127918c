import type { Step } from './sequence.js';

/** Where a sequence went wrong. */
export interface Mishap {
  /** The index of the step. */
  step: number;
  /** What was wrong, if it is known. */
  subject?: string;
}

/** Plays steps from a clean start. */
export type Attempt = (steps: Step[]) => Promise<Mishap | undefined>;

/** Each attempt costs a pool, and perhaps a host. */
const mostAttempts = 10;

const sizeOf = (steps: Step[]): number => steps.length + steps.flatMap(({ parts }) => parts).length;

/** Without the steps that change nothing. */
function effective(steps: Step[]): Step[] {
  const held = new Map<string, string>();
  return steps.filter(({ config, parts }) => {
    const [before = '[]', after] = [held.get(config), JSON.stringify(parts)];
    held.set(config, after);
    return before !== after;
  });
}

/** The likeliest first: only what bears on the mishap, then one step less, then one part less. */
function smallerThan(steps: Step[], { subject = '' }: Mishap): Step[][] {
  const about = steps.map((step) => ({
    ...step,
    parts: step.parts.filter(({ subjects }) => subjects.includes(subject)),
  }));
  const fewerSteps = steps.map((_, index) => steps.toSpliced(index, 1));
  const fewerParts = steps.flatMap((step, index) =>
    step.parts.map((_, part) => steps.with(index, { ...step, parts: step.parts.toSpliced(part, 1) })),
  );
  return [about, steps.slice(-1), ...fewerSteps, ...fewerParts]
    .map(effective)
    .filter((one) => one.length > 0 && sizeOf(one) < sizeOf(steps));
}

/** Plays the steps, and after a mishap ever smaller sequences. Returns the smallest that had one. */
export async function playAndShrink(steps: Step[], attempt: Attempt): Promise<Step[] | undefined> {
  const tried = new Set<string>();
  let smallest: Step[] | undefined;
  for (let candidates = [steps]; tried.size < mostAttempts;) {
    const next = candidates.find((one) => !tried.has(JSON.stringify(one)));
    if (!next) break;
    tried.add(JSON.stringify(next));
    const mishap = await attempt(next);
    if (!mishap) continue;
    smallest = next.slice(0, mishap.step + 1);
    candidates = smallerThan(smallest, mishap);
  }
  return smallest;
}
