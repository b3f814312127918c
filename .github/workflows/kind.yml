name: Conformance on kind

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  shard:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3]
    steps:
      - uses: actions/checkout@v5
      - uses: helm/kind-action@v1
        with:
          version: v0.31.0
          install_only: true
      - uses: ./
        with:
          cluster: kind
          shard: ${{ matrix.shard }}/3
          level: extended
          artifact: shard-${{ matrix.shard }}

  merge:
    needs: shard
    if: ${{ !cancelled() }}
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 24
          cache: npm
      - uses: actions/download-artifact@v8
        with:
          pattern: shard-*
          path: shards
      # A lone artifact is unpacked straight into shards/, and several into a folder each.
      - run: find shards -maxdepth 2 -name run.json -printf '%h\0' | xargs -0 npm run -s nlc -- report --out merged
      - if: ${{ !cancelled() && hashFiles('merged/summary.md') != '' }}
        run: cat merged/summary.md >> "$GITHUB_STEP_SUMMARY"
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v7
        with:
          name: conformance
          path: merged
