"""Tell a gain from luck."""
