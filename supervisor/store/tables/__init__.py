"""The tables. They are the truth; changing one takes a new file in `migrations/versions`."""
