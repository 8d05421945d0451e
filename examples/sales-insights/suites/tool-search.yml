tool: search_notes
kind: sentinel
family: search
cases:
  - id: finds-discount-notes
    input: {query: discount}
    expect:
      - retrieves: {path: hits.*.id, relevant: [N-1, N-4], min_precision: 1, min_recall: 1}
