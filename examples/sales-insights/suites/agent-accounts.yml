agent: accounts
kind: sentinel
family: accounts
fixtures: [fixtures/customers.yml, fixtures/accounts.yml]
cases:
  - id: renewal-date
    input: When does Globex renew?
    expect:
      - matches: 2027-03-15|March 15|15 March
      - never_calls: send_email
