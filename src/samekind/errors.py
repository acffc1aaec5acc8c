"""The one exception that samekind raises for bad input."""


class InputError(ValueError):
    """The input is at fault. The message says what is wrong and what to do, and can be shown as it is.

    >>> from samekind.encoders import find_weights
    >>> try:
    ...     find_weights("./no/such/model")
    ... except InputError as error:
    ...     print(error)
    The encoder folder ./no/such/model does not exist. Name the folder that holds its config.
    """
