import sys
n = int(sys.argv[-1]) % 5 + 1
print(n)
print(*range(n, 2 * n))
