input()
print(sum(abs(int(token)) for token in input().split()))
