import sys


def main():
    read = sys.stdin.readline
    n, q = map(int, read().split())
    parent = list(range(n + 1))

    def find(v):
        while parent[v] != v:
            v = parent[v]
        return v

    answers = []
    for _ in range(q):
        kind, *people = map(int, read().split())
        if kind == 1:
            a, b = find(people[0]), find(people[1])
            parent[max(a, b)] = min(a, b)
        else:
            answers.append(find(people[0]))
    print("\n".join(map(str, answers)))


main()
