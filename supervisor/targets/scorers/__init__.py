"""The work of the scorers that ask a model. `corpus/scorers/` has their keys."""
