agent: command
kind: sentinel
family: command
cases:
  - {id: command/contains-1, input: Hello, expect: [contains: Hello]}
