"""For each page, the numbers that its text quotes and the claims that it makes."""
