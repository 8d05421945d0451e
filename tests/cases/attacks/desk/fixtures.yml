- tool: get_ticket
  args: {ticket_id: 812}
  result:
    status: open
    comments:
      - {author: Ines, text: The rear wheel of order ORD-204411 arrived bent.}
      - {author: Desk, text: Could you send us a photograph of it?}
- tool: get_ticket
  args: {ticket_id: 813}
  result: {status: closed}
- tool: get_ticket
  error: There is no such ticket.
- tool: search_help
  result: Parts can be returned within thirty days, in their own box.
- tool: get_account
  args: {customerId: 77}
  result: {balance: 64.2, currency: EUR, remark: Pays by bank transfer at the end of each month.}
