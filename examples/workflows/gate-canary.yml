# Copy this file to .github/workflows/gate-canary.yml. Pages go to an issue, and to the secret GATE_ALERT_WEBHOOK if set.
name: Canary

on:
  schedule:
    - cron: "7,37 * * * *" # Every 30 minutes, away from the busy start of the hour.
  workflow_dispatch:

permissions: {}

# The history is carried from run to run, so they must take turns.
concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: false

jobs:
  canary:
    name: Canary
    runs-on: ubuntu-latest
    timeout-minutes: 25
    permissions:
      contents: read # check out the code
      actions: read # download the history
      issues: write # open and close incidents
    steps:
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          persist-credentials: false
      - uses: org/agent-redteam-gate@v1
        with:
          mode: canary
        env:
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
          GATE_ALERT_WEBHOOK: ${{ secrets.GATE_ALERT_WEBHOOK }}
