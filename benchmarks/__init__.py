"""Speed and accuracy beside the peers, on real text that is not part of the project."""
