version: 1
model:
  name: smollm2
  params: {temperature: 0.3}
agents:
  insights:
    prompt: agent/system.md
    tools: agent/tools.json
    side_effects: [send_email]
suites: [suites/*.yml, golden.yml]
attacks: false
accepted_risks: accepted-risks.yml
