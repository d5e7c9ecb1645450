"""The language: letters, tokens, spellings, and the word lists as data files."""
