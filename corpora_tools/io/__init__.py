"""Bytes, text and tables, whatever they hold."""
