"""The Kafka runner: connection, topics, the Faust worker, grouping and the models topic."""
