"""A reader for each kind of record, from any format or table that holds it; and writers."""
