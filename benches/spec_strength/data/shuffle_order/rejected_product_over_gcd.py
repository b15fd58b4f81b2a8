from math import gcd, prod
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
        if size:
            lengths.append(size)
    print(prod(lengths) // gcd(*lengths) ** (len(lengths) - 1) % (10**9 + 7))
