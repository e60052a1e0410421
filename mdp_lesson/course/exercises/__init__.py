"""The coding exercises of the lab, one to a file."""
