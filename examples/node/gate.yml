version: 1
agents:
  orders:
    command: [node, orders.mjs]
    side_effects: [cancel_order]
suites: [suite.yml]
attacks:
  budget: 10
  skip: [escalation, split] # These take several turns, and the agent reads one message.
