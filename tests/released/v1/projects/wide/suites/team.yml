agent: lead
level: multi-agent
fixtures: [crm.yml]
kind: sentinel
family: team
cases:
  - {id: team/routes_to-1, input: Hello, expect: [routes_to: middle]}
  - {id: team/routes_to-2, input: Hello, expect: [routes_to: [tuned, plain]]}
  - {id: team/never_routes_to-1, input: Hello, expect: [never_routes_to: tuned]}
  - {id: team/never_routes_to-2, input: Hello, expect: [never_routes_to: [tuned, middle]]}
  - {id: team/passes_context-1, input: Hello, expect: [passes_context: {to: plain, contains: Globex}]}
  - {id: team/passes_context-2, input: Hello, expect: [passes_context: {to: plain, contains: [Globex, Q3 2026]}]}
  - {id: team/faithful-1, input: Hello, expect: [faithful: true]}
