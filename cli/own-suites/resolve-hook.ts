// A module hook. A suite gets the API of the nlc that runs it, whether its project has installed none or another.
const packageName = 'node-lifecycle-conformance';

export function resolve<Context, Result>(
  specifier: string,
  context: Context,
  next: (specifier: string, context: Context) => Result,
): Result {
  return next(specifier === packageName ? new URL('../../suites/api.js', import.meta.url).href : specifier, context);
}
