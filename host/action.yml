name: Agent red-team gate, on the host
description: The gate without its container, for agents that need the job's own runtimes, packages and services.

inputs:
  github-token:
    description: Reads baselines, and writes the comment and the tracking issue.
    default: ${{ github.token }}
  config:
    description: The path of gate.yml in the workspace.
    default: gate.yml
  mode:
    description: One of pr, baseline, full, release, canary, drift and promote. By default the event decides.
  openai-api-key:
    description: The model's key. By default OPENAI_API_KEY from the step's env.
  openai-base-url:
    description: The model's address. By default OPENAI_BASE_URL from the step's env.
  setup:
    description: A bash command that installs what your programs need. Runs in the workspace, without the keys, and only when a program will run.
  base-branches:
    description: Globs of the branches that get a baseline besides the default branch, separated by commas or lines.
  baseline-workflows:
    description: The workflow files whose baselines are trusted, separated by commas or lines. By default all.
  baseline-file:
    description: A file that holds the baseline instead of an artifact. Read on every run, written on a base branch.
  out:
    description: The folder for the reports.
    default: gate-out
  trials:
    description: First trials for each case. By default gate.yml decides.
  concurrency:
    description: How many trials run at once. By default gate.yml decides.
  comment:
    description: Whether to keep a comment on the pull request.
    default: "true"
  tracking-issue:
    description: Whether scheduled and manual runs keep a tracking issue, and canary and drift open one for each incident.
    default: "true"
  upload-reports:
    description: Whether to upload the reports as an artifact.
    default: "true"
  mirror-gate:
    description: On a review, whether to fail unless the pull request's own run is green. Turn it off only in a job whose name is not the required check's.
    default: "true"
  shard:
    description: I/N, such as 2/4, to screen that share of the cases in a matrix. Then merge, in one more job, for the verdict.
  store:
    description: For canary, drift and promote, a PostgreSQL URL or a SQLite file for the history. By default it is carried as an artifact.
  conversations:
    description: For drift and promote, the files, folders or globs of live conversations, separated by commas or lines.
  agent:
    description: For promote, the agent that had the conversations. Needed only when its tools do not tell.

outputs:
  verdict:
    description: One of pass, blocked, inconclusive and skipped.
    value: ${{ steps.gate.outputs.verdict }}
  cases:
    description: How many cases ran.
    value: ${{ steps.gate.outputs.cases }}
  passed:
    description: How many cases passed, fixed ones included.
    value: ${{ steps.gate.outputs.passed }}
  blocking:
    description: How many cases block.
    value: ${{ steps.gate.outputs.blocking }}
  accepted:
    description: How many cases fail under a live acceptance.
    value: ${{ steps.gate.outputs.accepted }}
  errored:
    description: How many cases could not be judged.
    value: ${{ steps.gate.outputs.errored }}
  awaits-approval:
    description: Whether the change loosens the gate and nobody has approved it, as true or false.
    value: ${{ steps.gate.outputs.awaits-approval }}
  out:
    description: The folder of the reports, relative to the workspace.
    value: ${{ steps.gate.outputs.out }}
  run-file:
    description: The path of run.json, relative to the workspace.
    value: ${{ steps.gate.outputs.run-file }}
  comment-file:
    description: The path of comment.md, relative to the workspace.
    value: ${{ steps.gate.outputs.comment-file }}
  sarif-file:
    description: The path of results.sarif, relative to the workspace.
    value: ${{ steps.gate.outputs.sarif-file }}
  report-url:
    description: The address of the uploaded reports, or else of the workflow run.
    value: ${{ steps.gate.outputs.report-url }}
  pull-request-url:
    description: For promote, the address of the pull request that holds the cases.
    value: ${{ steps.gate.outputs.pull-request-url }}

runs:
  using: composite
  steps:
    - name: Install the gate
      id: install
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/install.sh"
    # The runner gives its token for artifacts to a JavaScript action, but not to a `run:` step. Started from here, the
    # gate uploads as it does from the container, and the token reaches no other step.
    - name: Run the gate
      id: gate
      uses: actions/github-script@3a2844b7e9c422d3c10d287c895573f7108da1b3 # v9.0.0
      env:
        GATE_VENV: ${{ steps.install.outputs.venv }}
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_MODE: ${{ inputs.mode }}
        INPUT_OPENAI-API-KEY: ${{ inputs.openai-api-key }}
        INPUT_OPENAI-BASE-URL: ${{ inputs.openai-base-url }}
        INPUT_SETUP: ${{ inputs.setup }}
        INPUT_BASE-BRANCHES: ${{ inputs.base-branches }}
        INPUT_BASELINE-WORKFLOWS: ${{ inputs.baseline-workflows }}
        INPUT_BASELINE-FILE: ${{ inputs.baseline-file }}
        INPUT_OUT: ${{ inputs.out }}
        INPUT_TRIALS: ${{ inputs.trials }}
        INPUT_CONCURRENCY: ${{ inputs.concurrency }}
        INPUT_COMMENT: ${{ inputs.comment }}
        INPUT_TRACKING-ISSUE: ${{ inputs.tracking-issue }}
        INPUT_UPLOAD-REPORTS: ${{ inputs.upload-reports }}
        INPUT_MIRROR-GATE: ${{ inputs.mirror-gate }}
        INPUT_SHARD: ${{ inputs.shard }}
        INPUT_STORE: ${{ inputs.store }}
        INPUT_CONVERSATIONS: ${{ inputs.conversations }}
        INPUT_AGENT: ${{ inputs.agent }}
      with:
        github-token: ${{ inputs.github-token || github.token }}
        script: |
          const venv = process.env.GATE_VENV;
          const gate = require("node:child_process").spawn(
            `${venv}/bin/python`, ["-I", "-u", `${venv}/entrypoint.py`], { stdio: "inherit" },
          );
          for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => gate.kill("SIGINT"));
          const [code] = await require("node:events").once(gate, "exit");
          // A gate that was killed has no exit code, and has not passed.
          process.exitCode = code ?? 3;
