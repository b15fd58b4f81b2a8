count = int(input())
numbers = sorted(int(word) for word in input().split())
print(numbers[count - 1])
