class InputError(Exception):
    """A fault in the user's file or arguments. The message names the cause and the remedy."""
