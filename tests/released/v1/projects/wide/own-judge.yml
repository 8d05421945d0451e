version: 1
model: {name: small, params: {temperature: 0.2, max_tokens: 200, stop: [END]}}
agents:
  plain: {prompt: prompt.md, variables: {company: Acme}, tools: tools.json}
suites: [suites/judged.yml]
attacks: false
