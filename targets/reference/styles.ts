/** Correct ways to do the same job. The self-test runs every style, so that no habit here is ever taken for a fault. */
export const styles = {
  watch: [],
  poll: ['poll-and-put'],
  apply: [
    'server-side-apply',
    'hold-a-lease',
    'cordon-when-targeting',
    'sidecar-first',
    'respell-variables',
    'recreate-user-data',
    'cordon-before-deleting',
    'quote-service-names',
    'reboot-with-message',
    'reboot-by-rebase',
    'update-files-without-reboot',
  ],
  'crash-only': [
    'json-patch',
    'list-in-pages',
    'exit-on-server-error',
    'acknowledge-with-uncordon',
    'reverse-order',
    'one-drain-at-a-time',
    'rehearse-evictions',
    'no-taints',
    'think-first',
    'join-through-working',
    'write-through-drafts',
    'stage-os-first',
    'reboot-by-shutdown',
  ],
  slow: ['wait-before-each-pass'],
} as const;

export type Habit = (typeof styles)[keyof typeof styles][number];

let habits: readonly Habit[] = [];

export function adopt(style: string): void {
  if (!Object.hasOwn(styles, style)) throw new Error(`style is one of ${Object.keys(styles).join(', ')}, not ${style}`);
  habits = styles[style as keyof typeof styles];
}

export const does = (habit: Habit): boolean => habits.includes(habit);
