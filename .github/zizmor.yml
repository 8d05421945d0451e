rules:
  unpinned-uses:
    config:
      policies:
        # The examples follow this project's major version, as a file cannot name the commit that holds it.
        org/agent-redteam-gate/*: ref-pin
        "*": hash-pin
