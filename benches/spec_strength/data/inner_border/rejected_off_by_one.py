for _ in range(int(input())):
    s = input()
    pi = [0] * len(s)
    for i in range(1, len(s)):
        k = pi[i - 1]
        while k and s[i] != s[k]:
            k = pi[k - 1]
        pi[i] = k + (s[i] == s[k])
    k = pi[-1]
    if k and k not in pi[1:-2]:
        k = pi[k - 1]
    print(k)
