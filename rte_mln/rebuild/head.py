"""The detector's head in PyTorch, and its training. `encoders.detector` runs it in NumPy."""

import random
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from rte_mln.features.encoders import overlap
from rte_mln.features.encoders.detector import STEPS, WINDOW, Inputs
from rte_mln.features.encoders.protocol import Floats

_BATCH = 32
_FAR_BELOW = -1e4


class Settings(NamedTuple):
    """These were chosen by cross-validation."""

    width: int = 128
    summary_width: int = 32
    epochs: int = 6
    rate: float = 1e-3
    decay: float = 0.1
    dropout: float = 0.4
    # What the tokens' loss counts for, beside the claim's.
    token_share: float = 4.0


class Lesson(NamedTuple):
    inputs: Inputs
    is_faulty: bool
    # Whether each token is at fault, where that is known.
    faults: Floats | None


class TorchHead(nn.Module):  # type: ignore[misc]
    def __init__(self, sample: Sequence[Inputs], settings: Settings) -> None:
        super().__init__()
        states = np.concatenate([one.states for one in sample], dtype=np.float32)
        summaries = np.array([one.summary for one in sample], np.float32)
        for name, rows in (("states", states), ("summary", summaries)):
            # Rounded as they will be stored.
            self.register_buffer(f"{name}_mean", torch.tensor(rows.mean(axis=0)).half().float())
            self.register_buffer(f"{name}_deviation", torch.tensor(rows.std(axis=0)).half().float())
        width, whole, self._dropout = settings.width, settings.summary_width, settings.dropout
        self.states = nn.Linear(states.shape[1], width)
        self.overlap = nn.Linear(overlap.WIDTH, width)
        self.summary = nn.Linear(summaries.shape[1], whole)
        self.shared = nn.Linear(whole + 2, width)
        self.near = nn.ModuleList(nn.Linear(WINDOW * width, width) for _ in range(STEPS))
        self.far = nn.ModuleList(nn.Linear(width, width) for _ in range(STEPS))
        self.token = nn.Linear(width, 1)
        self.claim = nn.Linear(2 + width + whole + 2, 1)
        with torch.no_grad():
            self.token.bias.fill_(-3)
            self.claim.weight[0, 0] = 1

    def _dropped(self, rows: Any) -> Any:
        """One mask serves all tokens, since drawing one for each would cost more than the rest."""
        return rows * functional.dropout(torch.ones(rows.shape[-1]), self._dropout, self.training)

    def forward(self, batch: Sequence[Inputs]) -> tuple[Any, Any]:
        """The log-odds of a fault in each claim, and in all of their tokens, end to end."""
        lengths = [len(one.states) for one in batch]
        states, overlaps = (
            torch.from_numpy(np.concatenate([one[n] for one in batch])) for n in (0, 1)
        )
        summary, odds = (torch.from_numpy(np.stack([one[n] for one in batch])) for n in (2, 3))
        states = (states.float() - self.states_mean) / self.states_deviation
        summary = (summary.float() - self.summary_mean) / self.summary_deviation
        whole = self.summary(self._dropped(summary)).relu()
        own = self.states(self._dropped(states)) + self.overlap(overlaps)
        own = pad_sequence(own.split(lengths), batch_first=True)
        present = torch.arange(max(lengths)) < torch.tensor(lengths)[:, None]
        mask = present[..., None]
        hidden = (own + self.shared(torch.cat([whole, odds], 1))[:, None]).relu() * mask
        for near, far in zip(self.near, self.far, strict=True):
            padded = functional.pad(hidden, (0, 0, WINDOW // 2, WINDOW // 2))
            around = torch.cat([padded[:, n : n + max(lengths)] for n in range(WINDOW)], 2)
            mixed = near(self._dropped(around)) + far(hidden.amax(1))[:, None]
            hidden = hidden + mixed.relu() * mask
        tokens, counts = self.token(hidden)[..., 0], present.sum(1, keepdim=True)
        pooled = [
            tokens.masked_fill(~present, _FAR_BELOW).logsumexp(1, keepdim=True),
            (tokens * present).sum(1, keepdim=True) / counts,
            hidden.sum(1) / counts,
        ]
        return self.claim(torch.cat([*pooled, whole, odds], 1))[:, 0], tokens[present]

    def arrays(self) -> dict[str, Floats]:
        return {name: array.half().float().numpy() for name, array in self.state_dict().items()}


def _loss(head: TorchHead, batch: Sequence[Lesson], settings: Settings) -> Any:
    claims, tokens = head([one.inputs for one in batch])
    entropy = functional.binary_cross_entropy_with_logits
    labels = torch.tensor([float(one.is_faulty) for one in batch])
    sizes = [len(one.inputs.states) for one in batch]
    faults = [
        np.zeros(n) if one.faults is None else one.faults
        for one, n in zip(batch, sizes, strict=True)
    ]
    known = np.repeat([one.faults is not None for one in batch], sizes)
    of_tokens = entropy(
        tokens, torch.tensor(np.concatenate(faults)).float(), torch.tensor(known).float()
    )
    return entropy(claims, labels) + settings.token_share * of_tokens


def train_head(lessons: Sequence[Lesson], settings: Settings, seed: int = 0) -> TorchHead:
    torch.manual_seed(seed)
    draw = random.Random(seed)
    head = TorchHead([one.inputs for one in draw.sample(lessons, min(len(lessons), 500))], settings)
    optimiser = torch.optim.AdamW(
        head.parameters(), settings.rate, weight_decay=settings.decay, fused=True
    )
    firsts = range(0, len(lessons), _BATCH)
    steps = settings.epochs * len(firsts)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, settings.rate, total_steps=steps, pct_start=0.1, anneal_strategy="linear"
    )
    for _ in range(settings.epochs):
        order = draw.sample(lessons, len(lessons))
        for first in firsts:
            optimiser.zero_grad()
            _loss(head, order[first : first + _BATCH], settings).backward()
            optimiser.step()
            schedule.step()
    head.eval()
    return head
