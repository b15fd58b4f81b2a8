import sys


def main():
    numbers = map(int, sys.stdin.buffer.read().split())
    n, _ = next(numbers), next(numbers)
    # A root holds minus the size of its club.
    parent = [-1] * (n + 1)
    lowest = list(range(n + 1))
    answers = []
    for kind in numbers:
        a = next(numbers)
        while parent[a] > 0:
            a = parent[a]
        if kind == 2:
            answers.append(lowest[a])
            continue
        b = next(numbers)
        while parent[b] > 0:
            b = parent[b]
        if a != b:
            if parent[a] > parent[b]:
                a, b = b, a
            parent[a] += parent[b]
            parent[b] = a
            if lowest[b] < lowest[a]:
                lowest[a] = lowest[b]
    print("\n".join(map(str, answers)))


main()
