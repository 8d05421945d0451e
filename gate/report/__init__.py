"""From a run to a comment, a terminal table, HTML and JUnit. No I/O."""
