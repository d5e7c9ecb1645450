"""What analysts decide. A decision never edits an event: a card is the event with its decisions applied afresh."""
