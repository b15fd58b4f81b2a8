"""The fewest coins that make the target, or -1. Each may be used any number of times."""

n, target = map(int, input().split())
coins = list(map(int, input().split()))
fewest = {0: 0}
for total in range(1, target + 1):
    ways = [fewest[total - coin] + 1 for coin in coins if total - coin in fewest]
    if ways:
        fewest[total] = min(ways)
print(fewest.get(target, -1))
