version: 1
agents:
  expenses:
    python: expenses:review # The checks read its Decision as JSON.
    side_effects: [pay_claim]
suites: [suite.yml]
attacks:
  budget: 10
  skip: [escalation, split] # These take several turns, and the agent reads one message.
