"""Prints one random input for the seed in the first argument."""

import random
import sys

random.seed(int(sys.argv[1]))
n = random.randint(10, 60)
low = random.randint(-1000, 0)
high = random.randint(low, 1000)
print(n)
print(*(random.randint(low, high) for _ in range(n)))
