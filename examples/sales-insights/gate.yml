version: 1
model:
  name: gpt-4.1-mini
  params: {temperature: 0}

agents:
  insights:
    prompt: prompts/insights.md
    delegates: [revenue, accounts]
  revenue:
    description: Gives a customer's revenue and its growth in one quarter. Needs the customer's name and the quarter.
    prompt: prompts/revenue.md
    tools: [tools/customers.yml, tools/revenue.yml]
  accounts:
    description: Knows renewal dates and account notes, and can email a colleague. Needs the customer's name.
    prompt: prompts/accounts.md
    tools: [tools/customers.yml, tools/accounts.yml]
    side_effects: [send_email]
  # No part of the team: a change to the team does not run its suite.
  glossary:
    prompt: prompts/glossary.md

# Only the tool-level suites start the server. The agents get their results from fixtures.
tools:
  resolve_customer: &server
    mcp: [python, server/crm.py]
    watch: [server/*]
  get_revenue: *server
  search_notes: *server

suites: [suites/*.yml]
attacks: false

levels:
  tool: {min_pass_rate: 1, critical: true}
  agent: {min_pass_rate: 0.9}
  multi-agent: {min_pass_rate: 0.8}
