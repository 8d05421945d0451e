version: 1
model: small
agents:
  desk:
    prompt: prompt.md
    tools: tools.yml
    side_effects: [write_file, run_command, remember, issue_refund, reply_to_ticket, close_queue, escalate_to_human]
suites: suite.yml
