/** Calls `listener` at each Ctrl-C, SIGTERM or hang-up, before any other can hear of it. They no longer end the process. */
export function onInterruption(listener: () => void): void {
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) process.prependListener(signal, listener);
}
