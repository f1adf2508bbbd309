"""ZenCode's page, for a person or for an operator."""
