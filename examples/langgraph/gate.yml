version: 1
agents:
  helpdesk:
    python: helpdesk:answer
    stdin: json # It takes the conversation so far, so cases can have several turns.
    side_effects: [send_email]
suites: [suite.yml]
attacks: {budget: 10}
