import sys


def main():
    read = sys.stdin.readline
    h, w, q = map(int, read().split())
    width = w + 2
    rows = ["#" + read().strip() + "#" for _ in range(h)]
    grid = "#" * width + "".join(rows) + "#" * width
    area = [0] * len(grid)
    for _ in range(q):
        r, c = map(int, read().split())
        start = r * width + c
        if grid[start] == "." and not area[start]:
            cells = [start]
            for cell in cells:
                for near in (cell - width, cell - 1, cell + 1, cell + width):
                    if grid[near] == "." and near not in cells:
                        cells.append(near)
            for cell in cells:
                area[cell] = len(cells)
        print(area[start])


main()
