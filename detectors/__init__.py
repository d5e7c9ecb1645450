"""Posts to alerts to events: pure and in batches, with no clock, network or broker."""
