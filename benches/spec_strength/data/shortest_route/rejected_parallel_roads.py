import heapq
import sys
input = sys.stdin.readline
n, m = map(int, input().split())
adj = [{} for _ in range(n + 1)]
for _ in range(m):
    u, v, w = map(int, input().split())
    adj[u][v] = adj[v][u] = w
dist = {}
heap = [(0, 1)]
while heap:
    d, u = heapq.heappop(heap)
    if u not in dist:
        dist[u] = d
        for v, w in adj[u].items():
            heapq.heappush(heap, (d + w, v))
print(dist.get(n, -1))
