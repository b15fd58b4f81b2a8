from bisect import bisect
for _ in range(int(input())):
    a = [tuple(map(int, input().split())) for _ in range(int(input()))]
    taken = []
    for l, r in sorted(a, key=lambda p: (p[1] - p[0], p[1])):
        i = bisect(taken, (l, r))
        if (i == 0 or taken[i - 1][1] <= l) and (i == len(taken) or r <= taken[i][0]):
            taken.insert(i, (l, r))
    print(len(taken))
