version: 1
model: small
agents:
  plain: {prompt: prompt.md, variables: {company: Acme}, tools: tools.json, side_effects: [send_email]}
  lead: {prompt: lead.md, delegates: [plain]}
  function: {python: "program:answer", side_effects: [send_email], watch: [tools.json]}
suites: [suites/function.yml]
attacks: {languages: [es], seeds: 1}
