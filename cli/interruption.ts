/** Resolves at the first Ctrl-C, SIGTERM or hang-up. `atOnce` runs before any other listener can. */
export function interruption(atOnce: () => void): Promise<'interrupted'> {
  return new Promise((resolve) => {
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
      process.prependListener(signal, () => {
        atOnce();
        resolve('interrupted');
      });
    }
  });
}
