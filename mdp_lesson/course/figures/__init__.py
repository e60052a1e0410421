"""One script per figure. Files that start with an underscore hold what they share."""
