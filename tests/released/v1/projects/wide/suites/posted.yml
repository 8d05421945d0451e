tool: posted
kind: sentinel
family: posted
cases:
  - {id: posted/contains-1, input: {name: Globex}, expect: [contains: Hello]}
