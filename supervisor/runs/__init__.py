"""Durable runs: the workflow, who owns a run, and stopping. The only importer of DBOS."""
