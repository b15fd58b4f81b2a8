from math import isqrt
l, r, k = map(int, input().split())
step = k // max(d for d in range(1, isqrt(k) + 1) if k % (d * d) == 0)

def upto(x):
    return int(x / k) + isqrt(x) - isqrt(x) // step

print(upto(r) - upto(l - 1))
