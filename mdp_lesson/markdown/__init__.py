"""The course's Markdown: its syntax, its blocks, and their pairing across languages."""
