"""Written English as the words that a person would say."""
