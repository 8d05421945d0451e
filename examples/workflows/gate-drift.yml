# Copy this file to .github/workflows/gate-drift.yml, and write scripts/export-conversations.sh for your own logs.
name: Drift

on:
  schedule:
    - cron: "17 * * * *"
  workflow_dispatch:

permissions: {}

# The history is carried from run to run, so they must take turns.
concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: false

jobs:
  drift:
    name: Drift
    runs-on: ubuntu-latest
    timeout-minutes: 45
    permissions:
      contents: read # check out the code
      actions: read # download the history
      issues: write # open and close incidents
    steps:
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          persist-credentials: false
      # JSON Lines or OTLP. Exports may overlap: a window counts once.
      - name: Export the last few hours of conversations
        run: bash scripts/export-conversations.sh conversations/
      - uses: org/agent-redteam-gate@v1
        with:
          mode: drift
          conversations: conversations/
        env:
          GATE_ALERT_WEBHOOK: ${{ secrets.GATE_ALERT_WEBHOOK }}

  promote:
    name: Propose the failures as cases
    needs: drift
    if: ${{ !cancelled() && github.event_name == 'workflow_dispatch' }}
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: write # make the branch
      actions: read # download the history
      pull-requests: write # open the pull request
    steps:
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          persist-credentials: false
      - uses: org/agent-redteam-gate@v1
        with:
          mode: promote
