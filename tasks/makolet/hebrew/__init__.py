"""Pass 2: Hebrew spelling, vowels and stress."""
