"""Builds the lesson from a checkout, installing what it needs: `python build.py --help`."""

from importlib.metadata import distributions

from tools.environment import rerun_in_venv

if any(distributions(name="mdp-lesson")):
    from mdp_lesson.cli import main

    raise SystemExit(main())
raise SystemExit(rerun_in_venv())
