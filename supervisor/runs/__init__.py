"""Makes cycles and goals durable, and spreads attempts over workers. The only importer of DBOS."""
