for _ in range(int(input())):
    n = int(input())
    a = sorted(tuple(map(int, input().split())) for _ in range(n))
    best = [1] * n
    for i in range(n):
        for j in range(i):
            if a[j][1] <= a[i][0]:
                best[i] = max(best[i], best[j] + 1)
    print(max(best))
