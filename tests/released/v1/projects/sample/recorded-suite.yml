agent: insights
kind: sentinel
family: recorded
fixtures: [recorded.yml]
cases:
  - {id: known, input: What was the revenue of Globex?, expect: [calls: get_revenue]}
  - {id: unknown, input: What was the revenue of Initech?, expect: [calls: get_revenue]}
