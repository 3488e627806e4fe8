"""Q(s, a) for every option of every state in a batch."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from agents.learning.drrn.senses import BUCKETS, View, Words
from agents.learning.shelf import Saved

WORD, HIDDEN = 32, 128


class Network(nn.Module):
    """State and action are each encoded once. Their relevance is a hidden layer over both, plus their product."""

    def __init__(self) -> None:
        super().__init__()
        self.state_words = nn.EmbeddingBag(BUCKETS, WORD, mode="sum")
        self.action_words = nn.EmbeddingBag(BUCKETS, 2 * WORD, mode="mean")
        self.state = nn.Sequential(nn.Linear(4 * WORD, HIDDEN), nn.ReLU(), nn.Linear(HIDDEN, HIDDEN + 2 * WORD))
        self.action = nn.Linear(2 * WORD, HIDDEN, bias=False)
        self.value = nn.Linear(HIDDEN, 1)

    def forward(self, views: Sequence[View], chosen: Sequence[int] | None = None) -> tuple[Tensor, Tensor]:
        """The values of all the options, or of one for each view, and the view that each belongs to."""
        bags = [bag for view in views for bag in view[:4]]
        sizes = self._tensor([len(bag) for bag in bags])
        summed = self.state_words(self._tensor(np.concatenate(bags)), sizes.cumsum(0) - sizes)
        states = self.state((summed / sizes.sqrt()[:, None]).view(len(views), -1))
        if chosen is None:
            words, lengths = (self._tensor(np.concatenate(each)) for each in zip(*(v[3:] for v in views), strict=True))
            owners = self._tensor(np.repeat(np.arange(len(views)), [len(view.lengths) for view in views]))
            states = states[owners]
        else:
            options = [_option(view, index) for view, index in zip(views, chosen, strict=True)]
            words, lengths = self._tensor(np.concatenate(options)), self._tensor([len(each) for each in options])
            owners = self._tensor(range(len(views)))
        actions = self.action_words(words, lengths.cumsum(0) - lengths)
        hidden = torch.relu(states[:, :HIDDEN] + self.action(actions))
        return self.value(hidden)[:, 0] + (states[:, HIDDEN:] * actions).sum(1) / (2 * WORD) ** 0.5, owners

    @torch.inference_mode()
    def values(self, views: Sequence[View]) -> list[list[float]]:
        everything = iter(self(views)[0].tolist())
        return [[next(everything) for _ in view.lengths] for view in views]

    def _tensor(self, numbers: Sequence[int] | Words) -> Tensor:
        return torch.from_numpy(np.asarray(numbers, np.int64)).to(self.value.weight.device)


def _option(view: View, index: int) -> Words:
    lengths = view.lengths.tolist()
    start = sum(lengths[:index])
    return view.options[start : start + lengths[index]]


def restored(saved: Saved) -> Network:
    """On the processor, as it was saved, or as its seed makes it. The emulators want the other cores."""
    torch.set_num_threads(1)
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(saved.seed)
        network = Network()
    if saved.steps:
        network.load_state_dict({key: torch.from_numpy(array) for key, array in saved.arrays().items()})
    return network
