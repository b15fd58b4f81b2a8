import sys
from collections import deque


def main():
    read = sys.stdin.readline
    h, w, q = map(int, read().split())
    width = w + 2
    rows = ["#" + read().strip() + "#" for _ in range(h)]
    grid = "#" * width + "".join(rows) + "#" * width
    room = [0] * len(grid)
    areas = [0]
    for _ in range(q):
        r, c = map(int, read().split())
        start = r * width + c
        if grid[start] == "." and not room[start]:
            label = len(areas)
            areas.append(0)
            room[start] = label
            queue = deque([start])
            while queue:
                cell = queue.popleft()
                areas[label] += 1
                for near in (cell - width, cell - 1, cell + 1, cell + width):
                    if grid[near] == "." and not room[near]:
                        room[near] = label
                        queue.append(near)
        print(areas[room[start]])


main()
