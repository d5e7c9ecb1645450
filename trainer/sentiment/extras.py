"""The heavy libraries, which a plain install leaves out."""

from importlib.util import find_spec

_EXTRAS = {
    **dict.fromkeys(("xgboost", "gensim", "keras", "jax"), "sentiment"),
    **dict.fromkeys(("torch", "transformers"), "encoder"),
}


def lack(user: str, *libraries: str) -> str | None:
    """What to tell someone who lacks any of these libraries."""
    if not (missing := [library for library in libraries if find_spec(library) is None]):
        return None
    extra = _EXTRAS[missing[0]]
    return f"{user} needs {' and '.join(missing)}. Install the {extra} extra: pip install 'ghotona[{extra}]'."
