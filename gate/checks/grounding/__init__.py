"""Traces each figure of an answer to what the agent was given, and says what is wrong with those that do not hold.

`ground.py` is the way in. It goes through four steps:

1. `facts/` reads the values out of the tools' results, each with its labels: whose it is, of when, and of what.
2. `statements/` reads the figures out of the answer, each with what the answer calls it.
3. `tracer.py` finds the likeliest source of each figure: a fact, or one of the `calculations/` on facts. Its
   `worksheet.py` holds the figures traced so far, which can go into the working of the others.
4. `failures/` has the rules for each type of failure, which the tracer also asks when it chooses between sources.

`words/` reads the wording that results and answers have in common.
"""
