agent: deployed-tuned
kind: sentinel
family: deployed-tuned
cases:
  - {id: deployed-tuned/contains-1, input: Hello, expect: [contains: Hello]}
