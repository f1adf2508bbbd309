"""A project's own environment, as an image. The host downloads, and containers build."""
