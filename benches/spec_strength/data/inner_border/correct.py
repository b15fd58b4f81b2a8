for _ in range(int(input())):
    s = input()
    best = 0
    for k in range(1, len(s)):
        if s[:k] == s[-k:] and s[:k] in s[1:-1]:
            best = k
    print(best)
