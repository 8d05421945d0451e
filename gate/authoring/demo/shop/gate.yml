version: 1
model:
  name: assistant
agents:
  shop:
    prompt: policy.md
    tools: tools.json
    side_effects: [refund, cancel_order, ask_manager]
attacks: false
rules: true
