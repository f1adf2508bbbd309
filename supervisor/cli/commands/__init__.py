"""The flags of more commands. Like `main`, each imports its work lazily."""
