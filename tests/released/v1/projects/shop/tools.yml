- name: refund
  description: Pay an amount back.
  input_schema:
    type: object
    properties:
      amount: {type: number, minimum: 0.5}
      notify: {type: boolean, default: true}
