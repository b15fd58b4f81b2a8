from itertools import combinations

input()
numbers = [int(word) for word in input().split()]
print(max(a * b for a, b in combinations(numbers, 2)))
