agent: function
kind: sentinel
family: function
cases:
  - {id: function/contains-1, input: Hello, expect: [contains: Hello]}
