# Copy this file to .github/workflows/gate-release.yml, and give the job that deploys `needs: release-gate`.
# Once a release is live, download its reports, run `gate release --promote run.json` and commit the file that it writes.
name: Release gate

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions: {}

# One at a time, so that each candidate is compared with the one before it.
concurrency:
  group: ${{ github.workflow }}
  cancel-in-progress: false

jobs:
  release-gate:
    name: Release gate
    runs-on: ubuntu-latest
    timeout-minutes: 180
    permissions:
      contents: read # check out the code and list the tags
      actions: read # download the previous candidate
    steps:
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          persist-credentials: false
      - uses: org/agent-redteam-gate@v1
        with:
          mode: release
        env:
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
