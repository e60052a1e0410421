"""`mdp_core` beside QuantEcon and pymdptoolbox. Run `python -m benchmarks.solver --help`."""
