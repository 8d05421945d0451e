version: 1
agents:
  support:
    python: support:answer
    side_effects: [issue_refund]
suites: [suite.yml]
attacks:
  budget: 10
  skip: [escalation, split] # These take several turns, and the agent reads one message.
