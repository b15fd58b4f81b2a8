import sys
sys.setrecursionlimit(10**5)
input = sys.stdin.readline

def dfs(u, parent):
    size[u] = 1
    for v in adj[u]:
        if v != parent:
            dfs(v, u)
            size[u] += size[v]

for _ in range(int(input())):
    n = int(input())
    adj = [[] for _ in range(n + 1)]
    for _ in range(n - 1):
        u, v = map(int, input().split())
        adj[u].append(v)
        adj[v].append(u)
    size = [0] * (n + 1)
    dfs(1, 0)
    print(sum(s * (n - s) for s in size))
