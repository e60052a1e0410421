"""The command line that turns a course folder into a static site."""
