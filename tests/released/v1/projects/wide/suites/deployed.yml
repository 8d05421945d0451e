agent: deployed
kind: sentinel
family: deployed
cases:
  - {id: deployed/contains-1, input: Hello, expect: [contains: Hello]}
