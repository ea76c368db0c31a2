"""The CELEX lexical database."""
