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
      - uses: actions/checkout@v4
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
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
          cache: npm
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          path: shards
      - run: npm run -s nlc -- report shards/* --out merged
      - if: ${{ !cancelled() && hashFiles('merged/summary.md') != '' }}
        run: cat merged/summary.md >> "$GITHUB_STEP_SUMMARY"
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: conformance
          path: merged
