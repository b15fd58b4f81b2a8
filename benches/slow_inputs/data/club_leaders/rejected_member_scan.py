import sys


def main():
    read = sys.stdin.readline
    n, q = map(int, read().split())
    club = list(range(n + 1))
    members = [[v] for v in range(n + 1)]
    answers = []
    for _ in range(q):
        kind, *people = map(int, read().split())
        if kind == 1:
            a, b = club[people[0]], club[people[1]]
            if a != b:
                if len(members[a]) < len(members[b]):
                    a, b = b, a
                for v in members[b]:
                    club[v] = a
                members[a] += members[b]
                members[b] = None
        else:
            answers.append(min(members[club[people[0]]]))
    print("\n".join(map(str, answers)))


main()
