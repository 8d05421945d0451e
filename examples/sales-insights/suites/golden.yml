agent: revenue
kind: golden
family: revenue
source: synthetic
reviewed: 2026-12-25
fixtures: [fixtures/golden.yml]
cases: suites/golden.csv
