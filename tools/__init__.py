"""Set-up for a checkout. It uses only the standard library, since it runs before pip has."""
