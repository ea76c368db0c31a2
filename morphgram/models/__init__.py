"""The formalisms, and what they share: settings, saving, and the registry that finds them."""
