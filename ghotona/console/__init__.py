"""The console: the analysts' pages and the JSON API, the same for both runners."""
