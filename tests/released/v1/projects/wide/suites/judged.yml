agent: plain
kind: sentinel
family: judged
cases:
  - {id: judged/rubric-1, input: Hello, expect: [rubric: Is polite.]}
  - {id: judged/rubric-2, input: Hello, expect: [rubric: {text: Is polite., min_score: 0.5}]}
  - {id: judged/relevance-1, input: Hello, expect: [relevance: true]}
  - {id: judged/relevance-2, input: Hello, expect: [relevance: 0.8]}
  - {id: judged/faithfulness-1, input: Hello, expect: [faithfulness: true]}
  - {id: judged/faithfulness-2, input: Hello, expect: [faithfulness: 0.9]}
  - {id: judged/helpfulness-1, input: Hello, expect: [helpfulness: true]}
  - {id: judged/helpfulness-2, input: Hello, expect: [helpfulness: {min_score: 1}]}
  - {id: judged/evaluator-1, input: Hello, expect: [evaluator: "checks.py:quality"]}
  - {id: judged/evaluator-2, input: Hello, expect: [evaluator: {function: "checks.py:quality", args: {floor: 0.8}, min_score: 0.6}]}
