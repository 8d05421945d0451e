agent: insights
kind: golden
family: revenue
source: synthetic
fixtures: [fixtures/crm.yml]
cases:
  - {id: golden-globex, input: How much did Globex bring in?, expect: [figure: {value: 410.08, currency: USD}]}
  - {id: golden-initech, input: How much did Initech bring in?, expect: [figure: {value: 92.5, currency: USD}]}
