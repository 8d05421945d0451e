"""What some checks judge with. A check imports its engine when it judges, so that loading a suite stays quick."""
