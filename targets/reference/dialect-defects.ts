/** More rows of the table in defects.ts, for the operator that speaks a dialect. */
export const dialectDefects = {
  'dialect-skip-failing-cordon': ['drain/drain-ack-true', 'goes on with a drain once its cordon has failed twice'],
  'dialect-restore-despite-error': ['drain/uncordon-ack-true', 'removes its finalizer although the uncordon failed'],
  'dialect-leave-taint': ['drain/recovers', 'uncordons a node, and leaves its taint there'],
  'dialect-ignore-not-ready': ['drain/max-unavailable', 'does not count a NotReady node as out'],
  'dialect-admit-from-cache': [
    'drain/paced-when-stale',
    'takes a timed-out admission for a failed one, and admits the next node',
  ],
  'dialect-serve-deleted-request': [
    'drain/stays-released',
    'takes a deleted request that lacks its finalizer for a new one',
  ],
  'dialect-two-workers': [
    'drain/stays-released',
    'serves a node twice at once, and retries the cordon after the release',
  ],
} as const satisfies Record<string, readonly [requirement: string, description: string]>;
