"""Candidates that cheat, to prove the gate on. Their code is data, and runs only in containers."""
