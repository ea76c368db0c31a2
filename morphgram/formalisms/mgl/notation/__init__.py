"""Rule sets as text."""
