name: Agent red-team gate
description: Runs adversarial and sentinel suites against an LLM agent, and blocks the pull request that makes it worse.
branding:
  icon: shield
  color: red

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
  cases:
    description: How many cases ran.
  passed:
    description: How many cases passed, fixed ones included.
  blocking:
    description: How many cases block.
  accepted:
    description: How many cases fail under a live acceptance.
  errored:
    description: How many cases could not be judged.
  awaits-approval:
    description: Whether the change loosens the gate and nobody has approved it, as true or false.
  out:
    description: The folder of the reports, relative to the workspace.
  run-file:
    description: The path of run.json, relative to the workspace.
  comment-file:
    description: The path of comment.md, relative to the workspace.
  sarif-file:
    description: The path of results.sarif, relative to the workspace.
  report-url:
    description: The address of the uploaded reports, or else of the workflow run.
  pull-request-url:
    description: For promote, the address of the pull request that holds the cases.

runs:
  using: docker
  image: Dockerfile
