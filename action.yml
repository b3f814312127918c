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
    description: Requirement ids or suites, separated by commas or line breaks. All by default.
    default: ''
  shard:
    description: I/N, such as 2/4
    default: ''
  level:
    description: core or extended
    default: core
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
    - name: Cache etcd and kube-apiserver
      if: inputs.cluster == 'local'
      uses: actions/cache@v4
      with:
        path: ${{ runner.temp }}/nlc-cache
        key: nlc-control-plane-1.34-${{ runner.os }}-${{ runner.arch }}

    - name: Set up the sandbox
      if: runner.os == 'Linux'
      shell: bash
      # Only a target with a daemon needs it, and nlc says so if it is missing.
      continue-on-error: true
      run: |
        command -v bwrap || { sudo apt-get update -q && sudo apt-get install -qy bubblewrap; }
        if [ -e /proc/sys/kernel/apparmor_restrict_unprivileged_userns ]; then
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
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
      run: |
        node "$GITHUB_ACTION_PATH/scripts/prepare.js"
        node "$GITHUB_ACTION_PATH/scripts/action.js"

    - name: Upload the reports
      if: always() && steps.judge.outputs.reports != ''
      uses: actions/upload-artifact@v4
      with:
        name: ${{ inputs.artifact }}
        path: ${{ steps.judge.outputs.reports }}
