from functools import reduce
from math import lcm
for _ in range(int(input())):
    n = int(input())
    p = [int(x) - 1 for x in input().split()]
    seen = [False] * n
    lengths = []
    for i in range(n):
        size = 0
        while not seen[i]:
            seen[i] = True
            i = p[i]
            size += 1
        if size > 1:
            lengths.append(size)
    print(reduce(lcm, lengths) % (10**9 + 7))
