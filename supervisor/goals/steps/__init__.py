"""The steps of a loop, in order: observe, plan, delegate, verify, stage, finish."""
