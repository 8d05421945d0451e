version: 1
model: smollm2
agents:
  insights: {prompt: agent/system.md, tools: agent/tools.json}
tools:
  get_revenue: {python: crm:get_revenue}
suites: [recorded-suite.yml]
attacks: false
