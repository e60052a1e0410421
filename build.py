"""Builds the lesson from a checkout: `python build.py --help`."""

from mdp_lesson.cli import main

raise SystemExit(main())
