"""The command line.

`main` and `commands/` declare the commands and their flags, and import nothing slow. The other
files do a command's work, and `output/` prints its result.
"""
