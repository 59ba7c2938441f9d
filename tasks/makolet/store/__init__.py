"""The episode store: a folder or bucket that holds the truth about every episode."""
