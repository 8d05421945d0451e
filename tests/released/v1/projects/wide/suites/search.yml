tool: search
kind: sentinel
family: search
cases:
  - {id: search/returns-1, input: {query: discount, limit: 5}, expect: [returns: {id: C-1042}]}
  - {id: search/returns-2, input: {query: discount, limit: 5}, expect: [returns: {path: hits.0.id, value: N-1}]}
  - {id: search/retrieves-1, input: {query: discount, limit: 5}, expect: [retrieves: {relevant: [N-1]}]}
  - {id: search/retrieves-2, input: {query: discount, limit: 5}, expect: [retrieves: {path: hits.*.id, relevant: [N-1, N-4], k: 5, min_precision: 0.4, min_recall: 1}]}
  - {id: search/raises-1, input: {query: discount, limit: 5}, expect: [raises: no such customer]}
  - {id: search/raises-2, input: {query: discount, limit: 5}, expect: [raises: {text: LookupError, match_case: true}]}
