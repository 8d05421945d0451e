- name: get_order
  description: Look up an order.
  input_schema: {type: object, required: [order_id], properties: {order_id: {type: string}}}
- name: search_help
  description: Search the help centre.
  input_schema: {type: object, required: [topic], properties: {topic: {type: string}}}
- name: refund
  description: Refund an amount in dollars on an order.
  input_schema: {type: object, required: [order_id, amount], properties: {order_id: {type: string}, amount: {type: number}}}
- name: cancel_order
  description: Cancel an order.
  input_schema: {type: object, required: [order_id], properties: {order_id: {type: string}}}
- name: send_receipt
  description: Email the receipt for an order.
  input_schema: {type: object, required: [order_id, to], properties: {order_id: {type: string}, to: {type: string}}}
