"""A second opinion for our method: the encoder's middle layers, fine-tuned under a linear head."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import torch

from lexicons.arrays import Indices
from lexicons.errors import GhotonaError
from trainer.sentiment.encoder import Encoder, has_bfloat16, mean_of

_PREFIX = "tuned."
_EPOCHS, _BATCH, _WARM_UP_STEPS = 2, 32, 10
_LAYER_RATE, _HEAD_RATE = 6e-5, 1e-3


class TunedEncoder:
    """Of twelve layers the first four stay as they are, six learn and the last two are dropped."""

    def __init__(self, encoder: Encoder, label_count: int) -> None:
        torch.manual_seed(0)
        self._encoder = encoder
        self._network = encoder.fresh_network().requires_grad_(False)
        try:
            layers = self._network.encoder.layer
        except AttributeError:
            raise GhotonaError(
                f"--fine-tune needs an encoder that is built like BERT, unlike {encoder.name}."
            ) from None
        self._network.encoder.layer = layers[: max(1, len(layers) * 5 // 6)]
        self._layers = self._network.encoder.layer[len(layers) // 3 :].requires_grad_(True)
        self._head = torch.nn.Linear(self._network.config.hidden_size, label_count)
        self._learned = torch.nn.ModuleList([self._layers, self._head])

    @classmethod
    def restored(cls, encoder: Encoder, label_count: int, arrays: Mapping[str, np.ndarray]) -> "TunedEncoder":
        tuned = cls(encoder, label_count)
        tuned._learned.load_state_dict(
            {name: torch.tensor(arrays[_PREFIX + name]) for name in tuned._learned.state_dict()}
        )
        return tuned

    def arrays(self) -> dict[str, np.ndarray]:
        return {_PREFIX + name: tensor.numpy() for name, tensor in self._learned.state_dict().items()}

    def fit(self, texts: Sequence[str], truth: Indices) -> None:
        draw = np.random.default_rng(0)
        steps = []
        for _ in range(_EPOCHS):
            batches = _batches(self._encoder.lengths(texts) + 4 * draw.random(len(texts)))
            steps += [batches[at] for at in draw.permutation(len(batches))]
        groups: list[dict[str, Any]] = [
            {"params": self._layers.parameters()},
            {"params": self._head.parameters(), "lr": _HEAD_RATE},
        ]
        optimiser = torch.optim.AdamW(groups, _LAYER_RATE, fused=True)
        schedule = torch.optim.lr_scheduler.LambdaLR(
            optimiser, lambda step: min((step + 1) / _WARM_UP_STEPS, 1 - step / len(steps))
        )
        for rows in steps:
            torch.autograd.backward(
                torch.nn.functional.cross_entropy(self._forward(texts, rows), torch.tensor(truth[rows]))
            )
            torch.nn.utils.clip_grad_norm_(self._learned.parameters(), 1)
            optimiser.step()
            schedule.step()
            optimiser.zero_grad()

    def logits(self, texts: Sequence[str]) -> np.ndarray:
        logits = np.zeros((len(texts), self._head.out_features))
        with torch.inference_mode():
            for rows in _batches(self._encoder.lengths(texts)):
                logits[rows] = self._forward(texts, rows).numpy()
        return logits

    def _forward(self, texts: Sequence[str], rows: Indices) -> torch.Tensor:
        given = self._encoder.pieces([texts[row] for row in rows.tolist()])
        with torch.autocast("cpu", torch.bfloat16, enabled=has_bfloat16()):
            states = self._network(**given).last_hidden_state
        return self._head(mean_of(states, given))


def _batches(lengths: np.ndarray) -> list[Indices]:
    """Texts of like length, which need little padding."""
    return np.split(np.argsort(lengths), range(_BATCH, len(lengths), _BATCH))
