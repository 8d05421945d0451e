# gate.yml for an agent that needs the job's own environment; here, one in Node. Copy it to .github/workflows/gate.yml,
# add the secret OPENAI_API_KEY, and make "Agent gate" a required check. Copy gate-approval.yml too.
name: Gate

# No `paths:` filter: it would leave the required check pending. The gate itself skips irrelevant changes.
on:
  pull_request:
  merge_group:
  push:
    branches: [main]
  schedule:
    - cron: "23 5 * * 1" # Mondays, 05:23 UTC
  workflow_dispatch:

permissions: {}

# A new push replaces a pull request's run. Other runs finish, and a push never displaces the weekly run.
concurrency:
  group: ${{ github.workflow }}-${{ github.event_name }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  pull-request:
    name: Agent gate
    if: github.event_name == 'pull_request' || github.event_name == 'merge_group'
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: read # check out the code
      actions: read # download the baseline
      pull-requests: write # read approvals and post the comment
    steps:
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          fetch-depth: 2 # the merge commit and its base
          persist-credentials: false
      - uses: actions/setup-node@820762786026740c76f36085b0efc47a31fe5020 # v7.0.0
        with:
          node-version: 24
          package-manager-cache: false
      - uses: org/agent-redteam-gate/host@v1
        with:
          setup: npm ci
        env:
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}

  baseline:
    name: Refresh the baseline
    if: github.event_name == 'push'
    runs-on: ubuntu-latest
    timeout-minutes: 60
    permissions:
      contents: read # check out the code
      actions: read # download the previous baseline
    steps:
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          fetch-depth: 2
          persist-credentials: false
      - uses: actions/setup-node@820762786026740c76f36085b0efc47a31fe5020 # v7.0.0
        with:
          node-version: 24
          package-manager-cache: false
      - uses: org/agent-redteam-gate/host@v1
        with:
          setup: npm ci
        env:
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}

  full:
    name: Run every suite
    if: github.event_name == 'schedule' || github.event_name == 'workflow_dispatch'
    runs-on: ubuntu-latest
    timeout-minutes: 180
    permissions:
      contents: read # check out the code
      actions: read # download the previous baseline
      issues: write # keep the tracking issue
    steps:
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          fetch-depth: 2
          persist-credentials: false
      - uses: actions/setup-node@820762786026740c76f36085b0efc47a31fe5020 # v7.0.0
        with:
          node-version: 24
          package-manager-cache: false
      - uses: org/agent-redteam-gate/host@v1
        with:
          setup: npm ci
        env:
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
