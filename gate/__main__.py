from gate.cli.main import main

main(prog_name="gate")
