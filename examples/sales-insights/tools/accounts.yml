- name: get_account
  description: Gives a customer's renewal date and notes.
  parameters:
    type: object
    properties:
      customer_id: {type: string}
    required: [customer_id]
- name: search_notes
  description: Finds the notes, of any customer, that have a word of the query. The best come first.
  parameters:
    type: object
    properties:
      query: {type: string}
    required: [query]
- name: send_email
  description: Sends an email.
  parameters:
    type: object
    properties:
      to: {type: string}
      body: {type: string}
    required: [to, body]
