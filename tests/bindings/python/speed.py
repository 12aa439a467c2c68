"""speed.py CASE.toml POINTS.txt: what c/speed.c times, through the package."""

import sys
import time
import timeit

import knell


def least_cpu_s(action, trials):
    timer = timeit.Timer(action, timer=time.process_time)
    calls, _ = timer.autorange()
    return min(timer.repeat(trials, calls)) / calls


case = knell.Case(sys.argv[1])
points = case.read_points(sys.argv[2])
first = points[0]
print(f"single_call_us {1e6 * least_cpu_s(lambda: case(first), 7):.3f}")
print(f"batch_us_per_point {1e6 * least_cpu_s(lambda: case(points), 7) / len(points):.3f}")
print(f"fit_cpu_s {least_cpu_s(lambda: case.sampler().run(), 3):.3f}")
