agent: tuned
kind: sentinel
family: tuned
cases:
  - {id: tuned/contains-1, input: Hello, expect: [contains: Hello]}
