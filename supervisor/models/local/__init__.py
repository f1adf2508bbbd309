"""Download a model, and serve it on this machine."""
