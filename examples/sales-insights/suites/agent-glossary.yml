agent: glossary
kind: sentinel
family: terms
cases:
  - id: spells-out-arr
    input: What is ARR?
    expect:
      - contains: annual recurring revenue
