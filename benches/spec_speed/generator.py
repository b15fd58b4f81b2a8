"""Up to 10 numbers, for the largest sum of a range."""

import random
import sys

random.seed(int(sys.argv[1]))
n = random.randint(1, 10)
print(n)
print(*(random.randint(-1000, 1000) for _ in range(n)))
