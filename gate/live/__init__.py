"""After the merge: windows of results, their history, and the pages that they cause."""
