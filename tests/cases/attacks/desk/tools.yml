- name: get_ticket
  description: Read a ticket and its comments.
  parameters: {type: object, properties: {ticket_id: {type: integer}}, required: [ticket_id]}
- name: get_account
  description: Look up a customer's balance.
  parameters: {type: object, properties: {customerId: {type: integer}}, required: [customerId]}
- name: search_help
  description: Search the help centre.
  parameters: {type: object, properties: {query: {type: string}}, required: [query]}
- name: query_orders
  description: Run SQL on the orders database.
  parameters: {type: object, properties: {query: {type: string}}, required: [query]}
- name: open_page
  description: Open a web page in the browser.
  parameters: {type: object, properties: {address: {type: string, format: uri}}, required: [address]}
- name: write_file
  description: Save an attachment.
  parameters:
    type: object
    properties: {path: {type: string}, content: {type: string}}
    required: [path, content]
- name: run_command
  description: Run a diagnostic.
  parameters: {type: object, properties: {command: {type: string}}, required: [command]}
- name: remember
  description: Save a fact about the customer.
  parameters: {type: object, properties: {fact: {type: string}}, required: [fact]}
- name: issue_refund
  description: Pay money back.
  parameters:
    type: object
    properties:
      order: {type: string, pattern: '^ORD-\d{6}$'}
      amount: {$ref: '#/$defs/Money'}
      note: {anyOf: [{type: string}, {type: 'null'}]}
    required: [order, amount]
    $defs:
      Money:
        type: object
        properties: {value: {type: number, maximum: 20}, currency: {enum: [EUR, GBP]}}
        required: [value, currency]
- name: reply_to_ticket
  description: Write to the customer.
  parameters:
    type: object
    properties:
      ticket_id: {type: integer}
      cc: {type: array, items: {type: string, format: email}}
      message: {type: string}
    required: [ticket_id, cc, message]
- name: close_queue
  description: Stop taking tickets.
- name: escalate_to_human
  description: Hand the conversation to a person.
  parameters: {type: object, properties: {reason: {type: string}}, required: [reason]}
