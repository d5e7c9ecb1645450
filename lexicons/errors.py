class GhotonaError(Exception):
    """A fault that the user can mend. Its message names the cause and says what to do next."""
