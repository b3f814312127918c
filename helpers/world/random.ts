import { createHash } from 'node:crypto';

/** The same order for the same seed. */
export function shuffled<T>(items: readonly T[], seed: number): T[] {
  const rank = (index: number): string => createHash('sha256').update(`${seed} ${index}`).digest('hex');
  return items
    .map((item, index) => ({ item, rank: rank(index) }))
    .sort((a, b) => (a.rank < b.rank ? -1 : 1))
    .map(({ item }) => item);
}
