name: Node lifecycle conformance
description: Judges an operator that updates, drains, adds and removes Kubernetes nodes
branding: { icon: check-circle, color: green }

inputs:
  target:
    description: A target file in your repository, or a built-in target
    default: reference
  set:
    description: The target's variables, one KEY=VALUE a line
    default: ''
  suite:
    description: Files with your own requirements and scenarios, one a line
    default: ''
  cluster:
    description: local or kind
    default: local
  only:
    description: Suites, profiles, requirements or scenarios, separated by commas or line breaks. All by default.
    default: ''
  require:
    description: Suites or profiles whose core requirements must all run, separated by commas or line breaks
    default: ''
  shard:
    description: I/N, such as 2/4
    default: ''
  level:
    description: core or extended
    default: core
  jobs:
    description: Scenarios at a time
    default: ''
  crds:
    description: Real CRDs to use in place of the generated ones
    default: ''
  nodes:
    description: Workers in the storm
    default: ''
  seed:
    description: Repeats the choices of an earlier run
    default: ''
  schedule:
    description: A schedule that nlc explore wrote, to replay in place of the scenarios
    default: ''
  clock-rate:
    description: How many times faster the target's clock runs. It must be built with nlc overlay.
    default: ''
  defect:
    description: A bug to switch on in the reference
    default: ''
  assets:
    description: A folder with etcd and kube-apiserver
    default: ''
  kind-name:
    description: The kind cluster to use, which is created if there is none
    default: ''
  kind-image:
    description: kind's node image
    default: ''
  sandbox:
    description: Whether to install bubblewrap, and lift the machine's AppArmor restriction on user namespaces while nlc runs
    default: 'true'
  artifact:
    description: The name under which the reports are uploaded. Give each job of a matrix its own.
    default: nlc-reports

outputs:
  verdict:
    description: pass, fail, inconclusive, or error for a mistake in the set-up
    value: ${{ steps.judge.outputs.verdict }}
  reports:
    description: The folder that holds the reports
    value: ${{ steps.judge.outputs.reports }}

runs:
  using: composite
  steps:
    # Only the two programs. conda installs four times as much around them.
    - name: Restore etcd and kube-apiserver
      id: cache
      if: inputs.cluster == 'local' && inputs.assets == ''
      uses: actions/cache/restore@v5
      with:
        path: |
          ${{ runner.temp }}/nlc-cache/control-plane-1.34/bin/etcd
          ${{ runner.temp }}/nlc-cache/control-plane-1.34/bin/kube-apiserver
        key: nlc-programs-1.34-${{ runner.os }}-${{ runner.arch }}

    - name: Set up the sandbox
      id: sandbox
      if: runner.os == 'Linux' && inputs.sandbox == 'true'
      shell: bash
      # Only a role in a sandbox needs it, and nlc says so if it is missing.
      continue-on-error: true
      run: |
        command -v bwrap || { sudo apt-get update -q && sudo apt-get install -qy bubblewrap; }
        if grep -sqx 1 /proc/sys/kernel/apparmor_restrict_unprivileged_userns; then
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
          echo lifted=true >> "$GITHUB_OUTPUT"
        fi

    # Inputs travel as variables, so that no shell reads them as code.
    - name: Judge
      id: judge
      shell: bash
      env:
        NLC_CACHE: ${{ runner.temp }}/nlc-cache
        INPUT_TARGET: ${{ inputs.target }}
        INPUT_SET: ${{ inputs.set }}
        INPUT_SUITE: ${{ inputs.suite }}
        INPUT_CLUSTER: ${{ inputs.cluster }}
        INPUT_ONLY: ${{ inputs.only }}
        INPUT_SHARD: ${{ inputs.shard }}
        INPUT_LEVEL: ${{ inputs.level }}
        INPUT_REQUIRE: ${{ inputs.require }}
        INPUT_JOBS: ${{ inputs.jobs }}
        INPUT_CRDS: ${{ inputs.crds }}
        INPUT_NODES: ${{ inputs.nodes }}
        INPUT_SEED: ${{ inputs.seed }}
        INPUT_SCHEDULE: ${{ inputs.schedule }}
        INPUT_CLOCK_RATE: ${{ inputs.clock-rate }}
        INPUT_DEFECT: ${{ inputs.defect }}
        INPUT_ASSETS: ${{ inputs.assets }}
        INPUT_KIND_NAME: ${{ inputs.kind-name }}
        INPUT_KIND_IMAGE: ${{ inputs.kind-image }}
      # A shell would not pass on the signal that cancels the step.
      run: |
        node "$GITHUB_ACTION_PATH/scripts/prepare.js"
        exec node "$GITHUB_ACTION_PATH/scripts/action.js"

    - name: Restore the restriction on user namespaces
      if: always() && steps.sandbox.outputs.lifted == 'true'
      shell: bash
      run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=1

    - name: Upload the reports
      if: always() && steps.judge.outputs.reports != ''
      uses: actions/upload-artifact@v7
      with:
        name: ${{ inputs.artifact }}
        path: ${{ steps.judge.outputs.reports }}

    # Whatever the verdict. The plain cache action saves only in a job that succeeds.
    - name: Save etcd and kube-apiserver
      if: always() && steps.cache.outcome == 'success' && steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v5
      with:
        path: |
          ${{ runner.temp }}/nlc-cache/control-plane-1.34/bin/etcd
          ${{ runner.temp }}/nlc-cache/control-plane-1.34/bin/kube-apiserver
        key: ${{ steps.cache.outputs.cache-primary-key }}
