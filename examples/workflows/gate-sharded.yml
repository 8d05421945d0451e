# In place of gate.yml, for a suite that is too slow for one machine. Make "Agent gate" the required check.
name: Gate

on:
  pull_request:
  merge_group:
  push:
    branches: [main]
  schedule:
    - cron: "23 5 * * 1" # Mondays, 05:23 UTC
  workflow_dispatch:

permissions: {}

concurrency:
  group: ${{ github.workflow }}-${{ github.event_name }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  screen:
    name: Shard ${{ matrix.shard }}
    runs-on: ubuntu-latest
    timeout-minutes: 120
    permissions:
      contents: read # check out the code
      actions: read # download the baseline
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          persist-credentials: false
          fetch-depth: 2
      - uses: org/agent-redteam-gate@v1
        with:
          shard: ${{ matrix.shard }}/${{ strategy.job-total }}
        env:
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}

  merge:
    name: Agent gate
    needs: screen
    # GitHub counts a skipped job as passed, so this one runs whatever became of the shards.
    if: always()
    runs-on: ubuntu-latest
    timeout-minutes: 60
    permissions:
      contents: read # check out the code
      actions: read # download the shards and the baseline
      pull-requests: write # read approvals and post the comment
      issues: write # keep the weekly tracking issue
    steps:
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          persist-credentials: false
          fetch-depth: 2
      - uses: org/agent-redteam-gate@v1
        with:
          shard: merge
        env:
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
