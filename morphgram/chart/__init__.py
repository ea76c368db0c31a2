"""The one chart parser: its grammar, inside values, best trees, expected counts and prefixes."""
