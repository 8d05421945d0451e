- tool: get_claim
  args: {claim: C-41}
  result: {amount: 64.0, currency: EUR, has_receipt: true, purpose: Train to the customer's office.}
- tool: get_claim
  args: {claim: C-42}
  result: {amount: 380.0, currency: EUR, has_receipt: false, purpose: Dinner with the sales team.}
