tool: remote
kind: sentinel
family: remote
cases:
  - {id: remote/contains-1, input: {name: Globex}, expect: [contains: Hello]}
