"""The dashboard on recordings of real runs, with no engine and no model."""
