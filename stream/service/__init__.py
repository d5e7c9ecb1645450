"""What stands behind the console: the embedded runner, the mirror of Kafka, archive loads, notification and exports."""
