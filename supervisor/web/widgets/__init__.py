"""The parts of pages: charts, the diff, long lists."""
