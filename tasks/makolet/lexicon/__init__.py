"""The shipped lexicon, a show's own tables, and looking words up in both."""
