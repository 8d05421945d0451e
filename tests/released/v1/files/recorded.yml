- tool: get_revenue
  args:
    customer: Globex
  result:
    customer: Globex
    revenue: 410.08
    postcode: '02134'
    renews: '2027-03-15'
    note: 'no: Müller #1'
- tool: get_revenue
  args:
    customer: Initech
  error: 'LookupError: no such customer'
