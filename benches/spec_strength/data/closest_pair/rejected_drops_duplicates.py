n = int(input())
p = sorted({tuple(map(int, input().split())) for _ in range(n)})
best = 10**19 if len(p) > 1 else 0
for i, (x, y) in enumerate(p):
    for j in range(i + 1, len(p)):
        dx, dy = p[j][0] - x, p[j][1] - y
        if dx * dx >= best:
            break
        best = min(best, dx * dx + dy * dy)
print(best)
