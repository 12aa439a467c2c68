# mypy: disable-error-code="import-not-found, misc, no-untyped-call, unused-ignore"
"""flow_torch.py THREADS: the examples a second that PyTorch trains the built-in flow's network on.

The shapes, loss and optimiser are those of flow_throughput.cpp. The activation is PyTorch's own
fused SiLU, which it runs faster than a squareplus made of several operations.
"""

import math
import sys
import time

import torch
from torch import nn

PARAMETERS, DATA, CONTEXT, BATCH = 7, 83, 64, 1024
TIME_FREQUENCIES = torch.tensor([0.25, 0.5, 1, 2])
ROWS, COLUMNS = torch.tril_indices(PARAMETERS, PARAMETERS, -1)
STEPS = 96


class ResidualNet(nn.Module):
    def __init__(self, inputs: int, width: int, blocks: int, outputs: int) -> None:
        super().__init__()
        self.first = nn.Linear(inputs, width)
        self.blocks = nn.ModuleList(
            nn.Sequential(nn.SiLU(), nn.Linear(width, width), nn.SiLU(), nn.Linear(width, width))
            for _ in range(blocks)
        )
        self.last = nn.Sequential(nn.SiLU(), nn.Linear(width, outputs))

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        hidden = self.first(x)
        for block in self.blocks:
            hidden = hidden + block(hidden)
        return self.last(hidden)


def loss_of(embedding: ResidualNet, velocity: ResidualNet, batch: torch.Tensor) -> torch.Tensor:
    sizes = [CONTEXT, PARAMETERS, PARAMETERS, len(ROWS)]
    context, mean, log_scale, below = embedding(batch[:, PARAMETERS:]).split(sizes, dim=1)
    offset = batch[:, :PARAMETERS] - mean
    residual = log_scale.exp() * offset.index_add(1, ROWS, below * offset[:, COLUMNS])

    times = torch.rand(BATCH, 1)
    sine, cosine = torch.sin(math.pi / 2 * times), torch.cos(math.pi / 2 * times)
    example, noise = residual.detach(), torch.randn(BATCH, PARAMETERS)
    angles = 2 * math.pi * times * TIME_FREQUENCIES
    inputs = torch.cat([sine * example + cosine * noise, context, angles.cos(), angles.sin()], 1)
    error = velocity(inputs) - math.pi / 2 * (cosine * example - sine * noise)
    return (residual.square() / 2 - log_scale + error.square()).sum() / BATCH


def main(threads: int) -> None:
    torch.set_num_threads(threads)
    embedding = ResidualNet(DATA, 192, 3, CONTEXT + 2 * PARAMETERS + len(ROWS))
    velocity = ResidualNet(PARAMETERS + CONTEXT + 2 * len(TIME_FREQUENCIES), 96, 4, PARAMETERS)
    weights = [*embedding.parameters(), *velocity.parameters()]
    optimiser = torch.optim.AdamW(weights, fused=True)
    examples = torch.randn(16384, PARAMETERS + DATA)

    def train(steps: int) -> None:
        for _ in range(steps):
            optimiser.zero_grad()
            batch = examples[torch.randint(len(examples), (BATCH,))]
            loss_of(embedding, velocity, batch).backward()
            nn.utils.clip_grad_norm_(weights, 1, foreach=True)
            optimiser.step()

    train(8)
    start = time.perf_counter()
    train(STEPS)
    print(STEPS * BATCH / (time.perf_counter() - start))


if __name__ == "__main__":
    main(int(sys.argv[1]))
