# Where the names of each released path under dist/ are now. The build writes a forwarding module for each entry.
# `OLD: NEW` moves a whole file. Otherwise each module lists what it gives, as an export statement would, with '*' for
# all of its names. A path that still has a source file gets those names added.
clusters/prepare:
  clusters/prepare: [installCrds as prepareCluster]
helpers/actors/gates: helpers/faults/gates
helpers/errors/setup-error: helpers/system/setup-error
helpers/explore/disturber: runner/explore/disturber
helpers/explore/explorer:
  runner/explore/explorer: ['*', type SearchArea as Area, type SearchOptions as Expedition]
  compat/members: []
helpers/explore/moves: runner/explore/moves
helpers/explore/points: runner/explore/points
helpers/explore/schedule:
  runner/explore/schedule: ['*']
  helpers/world/workload: [moves, type Move]
helpers/explore/space: runner/explore/space
helpers/explore/suspicions:
  runner/explore/failure-groups:
    ['*', type TrialFailure as Sighting, type FailureGroup as Suspicion, FailureGroups as Suspicions]
  compat/explore: [likenessOf, shownAndTwins]
  compat/members: []
helpers/explore/trial:
  runner/explore/trial: ['*']
  compat/harness: [runTrial]
helpers/explore/workload: helpers/world/workload
helpers/faults/request-fault:
  helpers/faults/request-fault: [type AroundWrite as Interlude]
helpers/files/yaml-file: helpers/system/yaml-file
helpers/history/extract: helpers/openshift/extract
helpers/history/proxy-facts: helpers/openshift/proxy-facts
helpers/history/recorder: helpers/harness/recorder
helpers/history/request-log: helpers/faults/request-log
helpers/history/secret-facts: helpers/openshift/secret-facts
helpers/hosts/command-trap: helpers/faults/command-trap
helpers/hosts/commands/programs:
  helpers/harness/host-needs: [type CannedAnswer]
helpers/hosts/host-state:
  helpers/harness/host-needs: [type HostKind]
helpers/hosts/root-folder: helpers/sandbox/root-folder
helpers/hosts/sandbox-user: helpers/sandbox/sandbox-user
helpers/hosts/sandbox: helpers/sandbox/sandbox
helpers/hosts/windows/shell:
  helpers/harness/host-needs: [type WindowsAnswer]
helpers/kube/ignition: helpers/openshift/ignition
helpers/kube/kinds:
  helpers/openshift/kinds:
    [
      clusterVersions,
      pools,
      machineConfigs,
      controllerConfigs,
      proxies,
      clusterOperators,
      machines,
      machineSets,
      protocolKinds,
    ]
helpers/kube/names: helpers/openshift/names
helpers/kube/objects:
  helpers/kube/objects: [type AppsObject as Workload]
  helpers/openshift/objects:
    [
      type ClusterVersion,
      type PoolStatus,
      type Pool,
      type IgnitionFile,
      type IgnitionUnit,
      type Ignition,
      type MachineConfig,
      type ProxySettings,
      type ControllerConfig,
      type Proxy,
      type ClusterOperator,
      type Machine,
      type MachineSet,
    ]
helpers/kube/ssh-keys: helpers/openshift/ssh-keys
helpers/live/attribution: helpers/harness/live/attribution
helpers/live/controller-pods: helpers/harness/live/controller-pods
helpers/live/daemon-log: helpers/world/live/daemon-log
helpers/live/deletions: helpers/harness/live/deletions
helpers/live/journal: helpers/harness/live/journal
helpers/live/lease: clusters/existing/lease
helpers/live/live-proxy:
  helpers/world/live/egress-proxy: ['*', LiveEgressProxy as LiveProxy]
helpers/live/live-scenario:
  helpers/world/live/world: ['*']
  helpers/world/scenario: [type LiveScenario]
  runner/live/scope: [everyOne, scopeOf]
helpers/live/own-machine-set: helpers/world/live/own-machine-set
helpers/live/own-pool: helpers/world/live/own-pool
helpers/live/refusals: helpers/world/live/refusals
helpers/live/survey:
  clusters/existing/survey: ['*']
  helpers/kube/objects: [isTrue]
helpers/live/undo:
  clusters/existing/undo: ['*']
  helpers/harness/live/journal: [sameUrls]
helpers/scenario/baseline: helpers/world/baseline
helpers/scenario/clean-up: helpers/harness/clean-up
helpers/scenario/cluster-proxy:
  helpers/world/egress-proxy: ['*', EgressProxy as ClusterProxy]
helpers/scenario/faults: helpers/world/faults
helpers/scenario/first-start:
  compat/harness: [tryFirstStart]
helpers/scenario/fleet: helpers/world/fleet
helpers/scenario/instruments:
  helpers/harness/recording: ['*', type RecordingOptions as Recording, Recording as Instruments]
  compat/members: []
helpers/scenario/live-judge:
  helpers/harness/early-failures: ['*', tellEarlyFailures as judgeLive]
helpers/scenario/parties:
  helpers/world/actors: ['*', Actors as Parties]
  compat/members: []
helpers/scenario/play:
  helpers/harness/play: ['*', type Listener as Audience]
helpers/scenario/playground: helpers/world/playground/playground
helpers/scenario/pool-view:
  helpers/world/pool-view: ['*']
  compat/members: []
helpers/scenario/proxy-view:
  helpers/world/egress-proxy-view: ['*', EgressProxyView as ProxyView]
  compat/members: []
helpers/scenario/random: helpers/world/random
helpers/scenario/rig:
  compat/harness: [Rig]
helpers/scenario/role-process:
  helpers/harness/role-process: ['*']
  helpers/harness/role-runtime: [type Surroundings]
helpers/scenario/run-scenario:
  runner/jobs/scenario: ['*', type LabListener as LabAudience]
  compat/harness: [headerFor, runStory, runScenario]
helpers/scenario/scenario: helpers/world/scenario
helpers/scenario/spec:
  compat/spec: [type Performance, type SpecContext, describeScenario]
helpers/scenario/stage:
  helpers/harness/env: ['*', type RoleLaunch as Player, type RoleSet as Cast]
  helpers/harness/host-needs: [type HostNeeds]
  compat/harness: [type Stage]
helpers/scenario/test-machine-set: helpers/world/test-machine-set
helpers/scenario/test-node: helpers/world/test-node
helpers/scenario/test-pool: helpers/world/test-pool
helpers/scenario/waits:
  helpers/harness/waits: ['*']
  compat/members: []
helpers/scenario/watchdog: helpers/harness/watchdog
helpers/scenario/windows-fleet: helpers/world/windows-fleet
helpers/scenario/workloads:
  helpers/world/pods: ['*', Pods as Workloads]
helpers/scenario/world: helpers/world/world
helpers/system/concurrency:
  compat/concurrency: [mapConcurrently]
helpers/verdicts/budgets: suites/drain/requirements/budgets
helpers/verdicts/counts: helpers/openshift/counts
helpers/verdicts/finding:
  compat/findings: [unfiredFaults]
helpers/verdicts/hosts: helpers/openshift/hosts
helpers/verdicts/liveness:
  helpers/harness/waits: [tooBusy]
helpers/verdicts/pacing:
  suites/drain/requirements/pacing: ['*']
  helpers/openshift/pools: [isTargeting]
helpers/verdicts/pools: helpers/openshift/pools
helpers/verdicts/proxy: helpers/openshift/proxy
helpers/verdicts/taints: helpers/openshift/taints
helpers/verdicts/windows: helpers/openshift/windows
reports/allure/results:
  compat/allure-results: [allureResults]
suites/api: index
suites/catalogue:
  suites/built-in: ['*']
  compat/catalogue: [suites, requirements, scenarios, extendCatalogue]
suites/live/catalogue:
  compat/live: [liveScenarios, watchedLive, observed, watchedByObserve]
suites/live/own-pool:
  compat/live: [machinesJoin, writesRefused, budgetBlocks, adminCordon, machinesComeAndGo, machinesLeave]
suites/live/proxy:
  compat/live: [proxyChangedAndReverted]
suites/live/windows:
  compat/live: [keyRotated]
suites/workloads:
  compat/catalogue: [workloads]
targets/launcher:
  targets/launcher: [rolesFor as castFor]
cli/mocha/standalone: index
