"""Moving records: archive readers, the embedded runner, the Faust worker, the store, sinks and metrics."""
