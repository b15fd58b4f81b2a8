for _ in range(int(input())):
    n = int(input())
    p = [int(x) - 1 for x in input().split()]
    now, k = p, 1
    while now != list(range(n)):
        now = [p[x] for x in now]
        k += 1
    print(k % (10**9 + 7))
