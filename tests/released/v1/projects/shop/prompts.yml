tone:
  text: |
    Be polite.
    Answer in the customer's language.
