version: 1
model: {name: small, params: {temperature: 0.2, max_tokens: 200, stop: [END]}}
judge: {name: large, params: {temperature: 0}, api_key_env: OTHER_KEY}
limits: {retries: 0}
agents:
  plain: {prompt: prompt.md, variables: {company: Acme}, tools: tools.json, side_effects: [send_email]}
  tuned:
    prompt: [prompt.md, {file: lead.md}]
    variables: {company: Ibérica Fría}
    tools: [tools.json, more-tools.yml]
    side_effects: [send_email, refund]
    watch: [crm.yml, checks.py]
    description: Knows orders.
    model: {name: reasoning, api: responses, params: {}, api_key_env: OTHER_KEY}
    limits: {steps: 4, seconds: 30, request_seconds: 9.5, reply_bytes: 50000, retries: 1}
  azure: {prompt: lead.md, model: {name: deployment, azure_api_version: 2024-10-21}}
  lead: {prompt: lead.md, delegates: [middle, tuned]}
  middle: {prompt: lead.md, description: Knows revenue., delegates: [plain]}
  function: {python: "program:answer"}
  function-tuned:
    python: program:answer
    stdin: json
    env: {REGION: eu}
    tools: tools.json
    side_effects: [send_email]
    pass_through: [get_notes]
    watch: [lead.md]
  command: {command: [python, program.py], watch: [tools.json]}
  deployed: {url: "${AGENT_URL}"}
  deployed-tuned:
    url:
      url: ${AGENT_URL}
      headers: {Authorization: "Bearer ${OTHER_KEY}"}
      body: {model: own, messages: "{{messages}}"}
      answer: choices.0.message.content
tools:
  search: {python: "program:search", returns: {type: object}, watch: [program.py], env: {REGION: eu}}
  posted: {url: "${AGENT_URL}"}
  fetched: {url: {url: "${AGENT_URL}", method: GET, headers: {X-Team: sales}}}
  served: {mcp: [python, -c, pass], name: find}
  remote: {mcp_url: "${AGENT_URL}"}
suites: [suites]
attacks: false
