tool: fetched
kind: sentinel
family: fetched
cases:
  - {id: fetched/contains-1, input: {name: Globex}, expect: [contains: Hello]}
