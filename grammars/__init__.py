"""Data that ships with morphgram: notations, feature tables and the English default."""
