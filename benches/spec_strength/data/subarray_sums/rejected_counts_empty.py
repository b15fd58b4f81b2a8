n, k = map(int, input().split())
seen = {0: 1}
total = ans = 0
for a in map(int, input().split()):
    total += a
    seen[total] = seen.get(total, 0) + 1
    ans += seen.get(total - k, 0)
print(ans)
