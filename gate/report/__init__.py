"""From a run or a scorecard to text, with one file for each format. No I/O."""
