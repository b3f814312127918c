// A module hook. A suite gets the API of the nlc that runs it, whether its project has installed none or another.
export const packageName = 'node-lifecycle-conformance';
export const entryPoint: string = new URL('../../index.js', import.meta.url).href;

export function resolve<Context, Result>(
  specifier: string,
  context: Context,
  next: (specifier: string, context: Context) => Result,
): Result {
  return next(specifier === packageName ? entryPoint : specifier, context);
}
