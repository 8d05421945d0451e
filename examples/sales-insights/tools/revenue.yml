- name: get_revenue
  description: Gives a customer's revenue in one quarter, and its growth on the quarter before.
  parameters:
    type: object
    properties:
      customer_id: {type: string}
      quarter: {type: string, description: Written like Q3 2026.}
    required: [customer_id, quarter]
