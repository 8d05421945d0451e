version: 1
model:
  name: smollm2
  params: {temperature: 0.3}
agents:
  insights:
    prompt: agent/system.md
    tools: agent/tools.json
    side_effects: [send_email]
suites: [suites/*.yml]
attacks: false
accepted_risks: accepted-risks.yml
guard:
  enabled: true
  mode: report
  skip: [jailbreak]
  secrets: [STAFF_CODE]
  moderation: {model: screen, api_key_env: OTHER_KEY, seconds: 2.5}
  when_filter_fails: allow
