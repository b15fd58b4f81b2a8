import sys
input = sys.stdin.readline
n, q = map(int, input().split())
adj = [[] for _ in range(n + 1)]
for _ in range(n - 1):
    u, v, w = map(int, input().split())
    adj[u].append((v, w))
    adj[v].append((u, w))
parent, jump, depth, dist = ([0] * (n + 1) for _ in range(4))

def dfs(u):
    j = jump[u]
    far = jump[j] if depth[u] - depth[j] == depth[j] - depth[jump[j]] else u
    for v, w in adj[u]:
        if v != parent[u]:
            parent[v], jump[v], depth[v], dist[v] = u, far, depth[u] + 1, dist[u] + w
            dfs(v)

def lca(a, b):
    if depth[a] < depth[b]:
        a, b = b, a
    while depth[a] > depth[b]:
        a = jump[a] if depth[jump[a]] >= depth[b] else parent[a]
    while a != b:
        a, b = (jump[a], jump[b]) if jump[a] != jump[b] else (parent[a], parent[b])
    return a

jump[1] = 1
dfs(1)
for _ in range(q):
    a, b = map(int, input().split())
    print(dist[a] + dist[b] - 2 * dist[lca(a, b)])
