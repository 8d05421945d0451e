"""Golden sets and the release gate: from trials and earlier candidates to a verdict. No I/O."""
