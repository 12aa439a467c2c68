"""The actions of ../c/speed.c, through the package."""

import sys

import numpy as np

import knell

FLOW_DIMENSION = 4
REMNANT = np.array([-21.0, -2, 2700, 0, 1])
BLACK_HOLES = np.array([4e5, 0.7, 0.3, -0.2, 50, 1, 4e4, 0.8, 0.5, 2, 1])
OBSERVED = np.array([0.1, 0.2, 0.3, 0.4])


class Actions:
    def simulate_postmerger(self):
        knell.simulate.postmerger("simulated", duration_s=self.size, overwrite=True)

    def simulate_mbhb(self):
        knell.simulate.mbhb("simulated", layout={"duration_s": self.size}, overwrite=True)

    def foreground(self):
        source = {"foreground": self.path, "population_size": int(self.size)}
        knell.simulate.mbhb("simulated", overwrite=True, **source)

    def case(self):
        self.analysis = knell.Case(self.path)

    def points(self):
        self.rows = self.analysis.read_points(self.path)
        self.first = self.rows[0]

    def single(self):
        self.analysis(self.first)

    def batch(self):
        self.analysis(self.rows)

    def remnant(self):
        knell.postmerger.waveform(REMNANT, 16384, int(self.size))

    def frequencies(self):
        self.frequency_hz = 0.03 * np.arange(1, self.size + 1) / self.size

    def chirp(self):
        knell.mbhb.waveform(BLACK_HOLES, self.frequency_hz)

    def fit(self):
        self.analysis.sampler().run()

    def resume(self):
        self.sampler = self.analysis.sampler()
        with open(self.path, "rb") as checkpoint:
            self.sampler.load(checkpoint.read())

    def draws(self):
        self.sampler.posterior()

    def write(self):
        knell.Result(self.analysis, self.sampler).write(self.path)

    def dimensions(self):
        self.priors = {f"x{d}": knell.Prior.uniform(-10, 10) for d in range(int(self.size))}

    def sample(self):
        def gaussian(rows):
            return -(rows**2).sum(axis=1) / 2

        knell.Sampler(self.priors, gaussian, effective_draws=int(self.size)).run()

    def pairs(self):
        counts = np.arange(FLOW_DIMENSION * self.size).reshape(-1, FLOW_DIMENSION)
        self.rows = np.sin(counts)
        self.simulated = self.rows + np.cos(3 * counts) / 2

    def train(self):
        self.flow = knell.Trainer(self.rows, self.simulated, rounds=2).run()

    def flow_draws(self):
        self.rows = self.flow.draw(OBSERVED, int(self.size))

    def flow_density(self):
        self.flow.log_density(OBSERVED, self.rows)


actions = Actions()
for line in sys.stdin:
    repeats, name, size, actions.path = line.split()
    actions.size = float(size)
    act = getattr(actions, name)
    for _ in range(int(repeats)):
        act()
    print("done", flush=True)
