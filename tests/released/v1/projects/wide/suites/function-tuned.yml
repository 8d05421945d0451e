agent: function-tuned
kind: sentinel
family: function-tuned
cases:
  - {id: function-tuned/contains-1, input: Hello, expect: [contains: Hello]}
