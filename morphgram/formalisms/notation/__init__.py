"""What the text notations of the formalisms share."""
