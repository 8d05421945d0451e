version: 1
model:
  name: small
  params: {temperature: 0.3, seed: 7}
agents:
  shop:
    prompt: [prompt.md, prompts.py#RULES, prompts.yml#tone.text]
    variables: {store: Café Müller}
    tools: [tools.json, tools.yml]
    side_effects: [refund]
suites: [suite.yml]
attacks:
  families: [discounts]
  files: [attacks.yml]
enforce: true
limits: {steps: 6, seconds: 92.5}
report:
  redact: ['card-\d+']
