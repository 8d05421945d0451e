# Copy this file to .github/workflows/gate-approval.yml, next to gate.yml. Do not make it a required check.
# It is a file of its own because a review would skip "Agent gate" in gate.yml, and a skipped job counts as passed.
name: Gate approval

on:
  pull_request_review:
    types: [submitted, dismissed]

permissions: {}

jobs:
  review:
    name: Pass the review on to the gate
    if: github.event.review.state != 'commented'
    runs-on: ubuntu-latest
    timeout-minutes: 30
    concurrency:
      group: ${{ github.workflow }}-${{ github.event.pull_request.number }}
      cancel-in-progress: false
    permissions:
      actions: write # re-run the pull request's gate
      pull-requests: read # read the reviews
    steps:
      - uses: org/agent-redteam-gate@v1
        with:
          mirror-gate: false
