"""The built-in formalisms. They use the same contracts and entry point as plug-ins."""
