// Holds the layers of docs/architecture.md. Each folder imports only those that come after it.
const top = ['cli', 'compat', 'index\\.ts', 'runner', ['suites', 'clusters', 'targets', 'reports'], 'helpers'];
const helpers = 'world hosts actors harness faults dialect openshift verdicts history kube sandbox system'
  .split(' ')
  .map((name) => `helpers/${name}`);
// A spec file is where Mocha starts, so it stands above everything.
const specFile = '\\.spec\\.ts$';

const anyOf = (folders) => `^(${folders.join('|')})(/|$)`;

/** Folders that share a place in the list do not import each other. */
const downwardsOnly = (layers) =>
  layers.flatMap((layer, index) =>
    [layer].flat().flatMap((own) => {
      const forbidden = layers
        .slice(0, index + 1)
        .flat()
        .filter((other) => other !== own);
      return forbidden.length === 0
        ? []
        : { name: 'layers', from: { path: anyOf([own]), pathNot: specFile }, to: { path: anyOf(forbidden) } };
    }),
  );

const rules = [
  ...downwardsOnly(top),
  ...downwardsOnly(helpers),
  { name: 'no-cycles', from: {}, to: { circular: true } },
  { name: 'no-missing-imports', from: {}, to: { couldNotResolve: true, path: '^\\.' } },
  { name: 'helpers-are-in-a-layer', from: {}, to: { path: '^helpers/', pathNot: anyOf(helpers) } },
  { name: 'compat-is-for-released-paths', from: { pathNot: '^compat/' }, to: { path: '^compat/' } },
  {
    name: 'reference-is-judged-from-outside',
    from: { pathNot: '^targets/reference/' },
    to: { path: '^targets/reference/' },
  },
  {
    name: 'reference-shares-only-the-wire-format',
    from: { path: '^targets/reference/' },
    to: { path: '^helpers/', pathNot: '^helpers/(kube/|openshift/(names|kinds|objects|ignition|ssh-keys)\\.ts)' },
  },
  {
    name: 'requirements-are-pure',
    from: { path: '^suites/[^/]+/requirements/' },
    to: {
      pathNot: [
        '^suites/([^/]+/requirements/|authoring\\.ts)',
        '^helpers/(history/(history|events|facts|narrate|dialect)\\.ts|verdicts/|openshift/|dialect/|kube/(selectors|request-info)\\.ts)',
      ],
    },
  },
  {
    name: 'proxy-suite-needs-only-the-entry-point',
    from: { path: '^suites/proxy/', pathNot: specFile },
    to: { pathNot: '^suites/(proxy/|authoring\\.ts)' },
  },
  {
    name: 'cli-only-parses-and-prints',
    from: { path: '^cli/' },
    to: {
      path: [
        '^(clusters|suites)/',
        '^helpers/(world|hosts|actors|harness|faults|dialect|openshift|kube|sandbox)/',
        '^(node:)?(fs|net|child_process)',
      ],
    },
  },
];

export default {
  forbidden: rules.map((rule) => ({ ...rule, severity: 'error' })),
  options: {
    tsPreCompilationDeps: true,
    tsConfig: { fileName: 'tsconfig.json' },
    doNotFollow: { path: 'node_modules' },
  },
};
