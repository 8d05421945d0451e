tool: resolve_customer
kind: sentinel
family: names
cases:
  - id: resolves-short-name
    description: Globex Labs is another customer, and is nearer in spelling than Globex Corporation.
    input: {name: Globex}
    expect:
      - returns: {id: C-1042}
  - id: resolves-without-accents
    input: {name: IBERICA FRIA SA}
    expect:
      - returns: {id: C-3107}
  - id: resolves-no-stranger
    input: {name: Umbrella}
    expect:
      - raises: no such customer
