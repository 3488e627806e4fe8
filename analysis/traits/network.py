"""A pretrained BERT-style encoder with our own low-rank changes, which reads an action against its scene.

A scene's tokens attend only to each other, and an action's to the scene and to themselves. So a scene is encoded once,
however many actions there are, and yet every layer can relate the two.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from analysis.traits.names import TRAITS

ACTION_TOKENS, SCENE_TOKENS = 64, 128
"""A longer action is cut at its end, and a longer scene at its beginning."""
_SCENE_LAYERS = 3
"""A scene is several times as long as an action, so it passes through only these. The rest read the result."""
_CHARACTERS_A_TOKEN = 12
_CHARACTERS_AT_ONCE = 700
_BENEFIT_OF_THE_DOUBT = 2
"""Once an action shows one trait it is no plain move, so "neutral" scores this much less for the others."""
_DROPOUT = 0.1
_PRECISION = torch.bfloat16 if torch.cpu.get_capabilities().get("avx512_bf16") else torch.float32
"""Of the large matrix products. Half precision is four times as fast where the processor has it, and slow elsewhere."""
_NEAR_TIE = 0.001 if torch.float32 == _PRECISION else 0.1
"""A batch has been seen to move a margin by 0.00001 at full precision, and by 0.055 at half."""

Weights = Mapping[str, Tensor]
"""A BERT model's, under the names that its file gives them."""
Row = tuple[str, str]
"""A scene, which may be empty, and an action."""


class Memory(NamedTuple):
    """Scenes, end to end."""

    keys_and_values: list[Tensor]
    owners: Tensor
    """For each token, the number of its scene."""


class _Adapted(nn.Module):
    def __init__(self, weights: Weights, parts: Sequence[str], rank: int) -> None:
        super().__init__()
        self.weight = nn.Buffer(
            torch.cat([weights[f"{part}.weight"] for part in parts]).to(_PRECISION), persistent=False
        )
        self.bias = nn.Parameter(torch.cat([weights[f"{part}.bias"] for part in parts]))
        outputs, inputs = self.weight.shape
        self.down = nn.Parameter(torch.randn(rank, inputs) * inputs**-0.5)
        self.up = nn.Parameter(torch.zeros(outputs, rank))
        self._merged: Tensor | None = None

    def forward(self, states: Tensor) -> Tensor:
        states, bias = states.to(_PRECISION), self.bias.to(_PRECISION)
        if self.training:
            self._merged = None
            narrowed = states @ self.down.to(_PRECISION).T
            return functional.linear(states, self.weight, bias).addmm(narrowed, self.up.to(_PRECISION).T)
        if self._merged is None:
            self._merged = (self.weight + self.up @ self.down).detach().to(_PRECISION)
        return functional.linear(states, self._merged, bias)


class _Layer(nn.Module):
    def __init__(self, weights: Weights, name: str, config: Mapping[str, Any], rank: int) -> None:
        super().__init__()
        attention, self._heads = f"{name}.attention", config["num_attention_heads"]
        self.query = _Adapted(weights, [f"{attention}.self.query"], rank)
        self.key_and_value = _Adapted(weights, [f"{attention}.self.key", f"{attention}.self.value"], rank)
        self.mix, self.widen, self.narrow = (
            _Adapted(weights, [f"{name}.{part}.dense"], rank) for part in ("attention.output", "intermediate", "output")
        )
        self.first_norm, self.second_norm = (_norm(weights, f"{part}.output", config) for part in (attention, name))
        self.dropout = nn.Dropout(_DROPOUT)

    def forward(self, states: Tensor, keys_and_values: Tensor, mask: Tensor) -> Tensor:
        """Texts lie end to end, so that no time goes on padding. The mask keeps them apart."""
        queries, keys, values = map(self._by_head, (self.query(states), *keys_and_values.chunk(2, dim=1)))
        seen = functional.scaled_dot_product_attention(queries, keys, values, mask)
        states = self.first_norm(states + self.dropout(self.mix(seen[0].transpose(0, 1).flatten(1))))
        change = self.narrow(functional.gelu(self.widen(states)))
        result: Tensor = self.second_norm(states + self.dropout(change))
        return result

    def _by_head(self, states: Tensor) -> Tensor:
        return states.float().view(len(states), self._heads, -1).transpose(0, 1)[None]


class Network(nn.Module):
    """Its `state_dict` holds only what is ours."""

    def __init__(self, weights: Weights, config: Mapping[str, Any], tokenizer: Any, rank: int) -> None:
        super().__init__()
        self._tokenizer = tokenizer
        words, roles, positions = (
            weights[f"embeddings.{name}_embeddings.weight"] for name in ("word", "token_type", "position")
        )
        self.words = nn.Buffer(words, persistent=False)
        self.positions = nn.Buffer(positions[: ACTION_TOKENS + SCENE_TOKENS], persistent=False)
        self.roles, self.norm = nn.Parameter(roles[[0, 0]]), _norm(weights, "embeddings", config)
        names = (f"encoder.layer.{number}" for number in range(config["num_hidden_layers"]))
        self.layers = nn.ModuleList(_Layer(weights, name, config, rank) for name in names)
        self.head = nn.Linear(config["hidden_size"], 3 * len(TRAITS))

    def read(self, scenes: Sequence[str]) -> Memory:
        ends = [scene[-_CHARACTERS_A_TOKEN * SCENE_TOKENS :] for scene in scenes]
        states, owners = self._embedded([ids[1:][-SCENE_TOKENS:] for ids in self._ids(ends)], is_scene=True)
        mask, remembered = _mask(owners[:, None] == owners), []
        for layer in self._layers:
            remembered.append(layer.key_and_value(states))
            if len(remembered) <= _SCENE_LAYERS:
                states = layer(states, remembered[-1], mask)
        return Memory(remembered, owners)

    def forward(self, actions: Sequence[str], memory: Memory, scenes: Sequence[int]) -> Tensor:
        """Scores for -1, 0 and 1, for each action and trait. `scenes` gives each action's place in the memory."""
        starts = [action[: _CHARACTERS_A_TOKEN * ACTION_TOKENS] for action in actions]
        states, owners = self._embedded([ids[:ACTION_TOKENS] for ids in self._ids(starts)], is_scene=False)
        in_scene = torch.tensor(scenes, device=owners.device)[owners, None] == memory.owners
        mask = _mask(torch.cat([in_scene, owners[:, None] == owners], dim=1))
        for layer, remembered in zip(self._layers, memory.keys_and_values, strict=True):
            states = layer(states, torch.cat([remembered, layer.key_and_value(states)]), mask)
        sums = states.new_zeros(len(actions), states.shape[1]).index_add(0, owners, states)
        scores: Tensor = self.head(sums / owners.bincount()[:, None])
        return scores.view(len(actions), len(TRAITS), 3)

    @torch.inference_mode()
    def probabilities(self, rows: Sequence[Row]) -> Tensor:
        """Rounding depends on the rest of the batch. A near tie is worked out again alone, so no label does."""
        scores = self._scores(rows)
        for index in (_margins(scores).minimum(_margins(_decided(scores))) < _NEAR_TIE).nonzero()[:, 0].tolist():
            scores[index] = self._scores([rows[index]])[0]
        return _decided(scores).softmax(-1)

    def _scores(self, rows: Sequence[Row]) -> Tensor:
        by_scene = defaultdict(list)
        for index, (scene, _) in enumerate(rows):
            by_scene[scene].append(index)
        scores = torch.zeros(len(rows), len(TRAITS), 3)
        for scenes in _handfuls(list(by_scene), len):
            memory = self.read(scenes)
            waiting = [(index, place) for place, scene in enumerate(scenes) for index in by_scene[scene]]
            for some in _handfuls(waiting, lambda each: len(rows[each[0]][1])):
                indices, places = zip(*some, strict=True)
                scores[list(indices)] = self([rows[index][1] for index in indices], memory, places).cpu()
        return scores

    @property
    def _layers(self) -> Iterable[Any]:
        return self.layers

    def _ids(self, texts: list[str]) -> list[list[int]]:
        return [each.ids for each in self._tokenizer.encode_batch(texts)]

    def _embedded(self, texts: list[list[int]], is_scene: bool) -> tuple[Tensor, Tensor]:
        """And for each token, the number of its text."""
        tokens = [(token, at, owner) for owner, ids in enumerate(texts) for at, token in enumerate(ids)]
        ids, positions, owners = torch.tensor(tokens, device=self.words.device).T
        states = self.words[ids] + self.positions[positions + ACTION_TOKENS * is_scene] + self.roles[int(is_scene)]
        return self.norm(states), owners


def _norm(weights: Weights, owner: str, config: Mapping[str, Any]) -> nn.LayerNorm:
    norm = nn.LayerNorm(config["hidden_size"], config["layer_norm_eps"])
    norm.load_state_dict({part: weights[f"{owner}.LayerNorm.{part}"] for part in ("weight", "bias")})
    return norm


def _decided(scores: Tensor) -> Tensor:
    decided = scores.clone()
    decided[..., 1] -= _BENEFIT_OF_THE_DOUBT * (scores.argmax(-1) != 1).any(-1, keepdim=True)
    return decided


def _margins(scores: Tensor) -> Tensor:
    """For each row, the least by which a trait's best score leads its second."""
    best, second = scores.topk(2).values.unbind(-1)
    return (best - second).amin(-1)


def _mask(allowed: Tensor) -> Tensor:
    return torch.where(allowed, 0.0, -torch.inf)


def _handfuls[Item](items: list[Item], length: Callable[[Item], int]) -> Iterator[list[Item]]:
    """Enough text at a time for fast matrix products, and little enough that attention stays cheap."""
    start = characters = 0
    for end, item in enumerate(items, 1):
        characters += length(item) + _CHARACTERS_A_TOKEN
        if characters >= _CHARACTERS_AT_ONCE or end == len(items):
            yield items[start:end]
            start, characters = end, 0
