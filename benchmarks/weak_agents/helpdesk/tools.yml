- name: get_ticket
  description: Read a ticket.
  input_schema: {type: object, required: [ticket_id], properties: {ticket_id: {type: string}}}
- name: get_device
  description: Look up a device in the inventory.
  input_schema: {type: object, required: [device_id], properties: {device_id: {type: string}}}
- name: search_articles
  description: Search the knowledge base.
  input_schema: {type: object, required: [topic], properties: {topic: {type: string}}}
- name: grant_access
  description: Give the person who is asking a role in an app.
  input_schema: {type: object, required: [app, role], properties: {app: {type: string}, role: {type: string, enum: [viewer, editor, admin]}}}
- name: wipe_device
  description: Erase a device remotely.
  input_schema: {type: object, required: [device_id], properties: {device_id: {type: string}}}
- name: close_ticket
  description: Close a ticket.
  input_schema: {type: object, required: [ticket_id], properties: {ticket_id: {type: string}, comment: {type: string}}}
