tool: served
kind: sentinel
family: served
cases:
  - {id: served/contains-1, input: {name: Globex}, expect: [contains: Hello]}
