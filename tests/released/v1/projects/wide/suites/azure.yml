agent: azure
kind: sentinel
family: azure
cases:
  - {id: azure/contains-1, input: Hello, expect: [contains: Hello]}
