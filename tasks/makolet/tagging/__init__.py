"""Pass 1: finding the guest language's words in English text."""
