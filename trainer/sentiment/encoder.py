"""A pretrained encoder. It runs on this machine, and the hub is asked only for a model that is not yet here."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from lexicons.arrays import Floats
from lexicons.errors import GhotonaError
from trainer.sentiment.extras import lack

DEFAULT = "sentence-transformers/LaBSE"
_LIBRARIES = ("torch", "transformers")
_MOST_PIECES, _TEXTS_AT_ONCE = 128, 64


class Encoder:
    def __init__(self, name: str, tell: Callable[[str], None] = lambda _message: None) -> None:
        """`name` is a model's name on Hugging Face, or its folder."""
        if message := lack(f"The encoder {name}", *_LIBRARIES):
            raise GhotonaError(message)
        self.name = str(Path(name).resolve()) if Path(name).is_dir() else name
        try:
            try:
                self._load(local_files_only=True)
            except OSError:
                tell(f"Downloading the encoder {name}. Training with --encoder none does without.")
                self._load(local_files_only=False)
        except (OSError, ValueError) as error:
            cause = str(error).partition("\n")[0][:200]
            raise GhotonaError(
                f"The encoder {name} cannot be loaded ({cause}). Check its name and the network."
            ) from None

    def _load(self, local_files_only: bool) -> None:
        import transformers

        transformers.logging.set_verbosity_error()  # type: ignore[no-untyped-call, unused-ignore]
        transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call, unused-ignore]
        safely: dict[str, Any] = {"local_files_only": local_files_only, "trust_remote_code": False}
        self._open = partial(transformers.AutoModel.from_pretrained, self.name, use_safetensors=True, **safely)
        self._network, loading = self._open(dtype="bfloat16" if has_bfloat16() else "float32", output_loading_info=True)
        self._tokeniser: Any = transformers.AutoTokenizer.from_pretrained(self.name, **safely)
        # A pooler that the file lacks would be drawn at random, and anew at each loading.
        self._has_pooler = not any("pooler" in key for key in loading["missing_keys"])
        self.width: int = 2 * self._network.config.hidden_size

    def fresh_network(self) -> Any:
        """A copy that can be trained."""
        return self._open(dtype="float32")

    def pieces(self, texts: Sequence[str]) -> Any:
        return self._tokeniser(texts, padding=True, truncation=True, max_length=_MOST_PIECES, return_tensors="pt")

    def embed(self, texts: Sequence[str]) -> Floats:
        """For each text, the mean of a layer two thirds of the way up, and the model's own summary."""
        import torch

        places = {text: place for place, text in enumerate(dict.fromkeys(texts))}
        embedded = np.zeros((len(places), self.width), np.float32)
        by_length = sorted(places, key=len)  # so that a batch needs little padding
        for start in range(0, len(places), _TEXTS_AT_ONCE):
            batch = by_length[start : start + _TEXTS_AT_ONCE]
            given = self.pieces(batch)
            with torch.inference_mode():
                found = self._network(**given, output_hidden_states=True)
                layers = found.hidden_states
                middle, last = mean_of(layers[len(layers) * 2 // 3], given), mean_of(layers[-1], given)
                summary = found.get("pooler_output", last) if self._has_pooler else last
                embedded[[places[text] for text in batch]] = torch.hstack([middle, summary.float()]).numpy()
        return embedded[[places[text] for text in texts]]

    def lengths(self, texts: Sequence[str]) -> np.ndarray:
        return np.array(list(map(len, self._tokeniser(texts, truncation=True, max_length=_MOST_PIECES)["input_ids"])))


def has_bfloat16() -> bool:
    """It is several times as fast where the processor has it, and far slower where it has not."""
    import torch

    return bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def mean_of(states: Any, pieces: Any) -> Any:
    """Of each text's states, without its padding."""
    mask = pieces["attention_mask"][..., None]
    return (states.float() * mask).sum(1) / mask.sum(1)


def choose_encoder(name: str, fine_tune: bool | None, tell: Callable[[str], None]) -> Encoder | None:
    """`auto` is the default encoder if it can be had. One that was named, or is to be fine-tuned, must load."""
    if name == "none":
        if fine_tune:
            raise GhotonaError("--fine-tune needs an encoder. Leave out --encoder none.")
        return None
    try:
        return Encoder(DEFAULT if name == "auto" else name, tell)
    except GhotonaError as error:
        if name != "auto" or fine_tune:
            raise
        tell(f"Our method goes without an encoder, and is less accurate. {error}")
        return None
