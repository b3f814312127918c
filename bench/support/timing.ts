export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? NaN;
}

export async function millisecondsOf(work: () => Promise<unknown>): Promise<number> {
  const startedAt = performance.now();
  await work();
  return performance.now() - startedAt;
}

/** The median milliseconds of each task. They take turns, so that a change of load hits all alike. */
export async function mediansOf<Name extends string>(
  rounds: number,
  tasks: Record<Name, () => Promise<unknown>>,
): Promise<Record<Name, number>> {
  const samples = (Object.keys(tasks) as Name[]).map((name) => ({ name, times: [] as number[] }));
  for (let round = 0; round < rounds; round++)
    for (const { name, times } of samples) times.push(await millisecondsOf(tasks[name]));
  return Object.fromEntries(samples.map(({ name, times }) => [name, median(times)])) as Record<Name, number>;
}
