"""Those who do a goal's tasks, behind one interface."""
