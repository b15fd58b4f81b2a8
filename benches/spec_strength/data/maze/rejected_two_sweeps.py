INF = 10**9
h, w = map(int, input().split())
g = [input() for _ in range(h)]
d = [[0 if ch == "S" else INF for ch in row] + [INF] for row in g] + [[INF] * (w + 1)]
for step in (1, -1):
    for r in range(h)[::step]:
        for c in range(w)[::step]:
            if g[r][c] != "#":
                near = min(d[r - 1][c], d[r + 1][c], d[r][c - 1], d[r][c + 1])
                d[r][c] = min(d[r][c], near + 1)
for r in range(h):
    if "T" in g[r]:
        ans = d[r][g[r].index("T")]
        print(ans if ans < INF else -1)
