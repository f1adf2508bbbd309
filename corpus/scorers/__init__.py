"""The scorers that need only a sandbox: function, program, tests and metric."""
