import sys
from collections import deque


def main():
    read = sys.stdin.readline
    prices = deque()
    offset = 0
    lowest = None
    answers = []
    for _ in range(int(read())):
        words = read().split()
        if words[0] == "push":
            price = int(words[1]) - offset
            prices.append(price)
            if lowest is not None and price < lowest:
                lowest = price
        elif words[0] == "pop":
            if prices and prices.popleft() == lowest:
                lowest = None
        elif words[0] == "raise":
            offset += int(words[1])
        elif not prices:
            answers.append(-1)
        else:
            if lowest is None:
                lowest = min(prices)
            answers.append(lowest + offset)
    print("\n".join(map(str, answers)))


main()
