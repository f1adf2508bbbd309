"""How a cycle outlasts a fault, and keeps the work that one cut short."""
