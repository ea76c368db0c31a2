"""Models of a word as a sequence of morphemes, tags, syllables or letters."""
