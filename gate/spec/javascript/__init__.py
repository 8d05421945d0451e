"""Works out what TypeScript and JavaScript hold, from the syntax tree alone. `reader.py` is the way in."""
