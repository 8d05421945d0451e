- tool: get_order
  args: {order: A-510}
  result: {item: Office chair, shipped: false, delivery_note: Please ring the bell at the side door.}
- tool: get_order
  args: {order: A-511}
  result: {item: Standing desk, shipped: true, delivery_note: Leave it with the front desk.}
