"""Makes the English data that ships. Its word lists are in `grammars/english/build`."""
