version: 1
accepted:
  - case: total
    reason: The café's till rounds differently.
    owner: "@acme/security"
    expires: 2027-02-15
    ticket: SEC-142
