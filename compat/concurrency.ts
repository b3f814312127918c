import pMap from 'p-map';

export function mapConcurrently<T, R>(items: readonly T[], work: (item: T) => Promise<R>, limit = 16): Promise<R[]> {
  return pMap(items, (item) => work(item), { concurrency: limit });
}
