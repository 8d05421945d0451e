- name: resolve_customer
  description: Finds the customer that a name, in any of its spellings, stands for.
  parameters:
    type: object
    properties:
      name: {type: string}
    required: [name]
