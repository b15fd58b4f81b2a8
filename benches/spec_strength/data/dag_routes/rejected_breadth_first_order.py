import sys
input = sys.stdin.readline
n, m = map(int, input().split())
adj = [[] for _ in range(n + 1)]
for _ in range(m):
    u, v = map(int, input().split())
    adj[u].append(v)
ways = {1: 1}
queue = [1]
for u in queue:
    for v in adj[u]:
        if v not in ways:
            queue.append(v)
        ways[v] = (ways.get(v, 0) + ways[u]) % (10**9 + 7)
print(ways.get(n, 0))
