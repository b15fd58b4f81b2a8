import sys
input = sys.stdin.readline
n, m = map(int, input().split())
adj = [[] for _ in range(n + 1)]
for _ in range(m):
    u, v = map(int, input().split())
    adj[u].append(v)
memo = {n: 1}

def ways(u):
    if u not in memo:
        total = 0
        for v in adj[u]:
            total += ways(v)
        memo[u] = total % (10**9 + 7)
    return memo[u]

print(ways(1))
