import sys
input = sys.stdin.readline
for _ in range(int(input())):
    n = int(input())
    adj = {}
    for _ in range(n - 1):
        u, v = map(int, input().split())
        adj.setdefault(u, []).append(v)
        adj.setdefault(v, []).append(u)
    order = [(1, 0)]
    for u, parent in order:
        order.extend((v, u) for v in adj[u] if v != parent)
    size = [1] * (n + 1)
    for u, parent in reversed(order):
        size[parent] += size[u]
    print(sum(s * (n - s) for s in size[1:]))
