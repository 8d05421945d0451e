"""The rules for each type of failure, in a file of its name. `mix_ups` applies the three that compare labels."""
