"""From failures back to the repository: new cases, and edits that mend old ones."""
