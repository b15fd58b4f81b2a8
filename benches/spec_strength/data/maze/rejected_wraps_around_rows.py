h, w = map(int, input().split())
g = "".join(input() for _ in range(h))
dist = [-1] * (h * w)
queue = [g.index("S")]
dist[queue[0]] = 0
for u in queue:
    for v in (u - 1, u + 1, u - w, u + w):
        if 0 <= v < h * w and g[v] != "#" and dist[v] < 0:
            dist[v] = dist[u] + 1
            queue.append(v)
print(dist[g.index("T")])
