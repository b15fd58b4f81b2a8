n, c = map(int, input().split())
items = [tuple(map(int, input().split())) for _ in range(n)]
total = 0
for w, v in sorted(items, key=lambda p: p[0] / p[1]):
    if w <= c:
        c -= w
        total += v
print(max(total, max(v for w, v in items)))
