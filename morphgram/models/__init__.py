"""The contracts that formalisms keep: base classes, protocols, the registry and the model file."""
