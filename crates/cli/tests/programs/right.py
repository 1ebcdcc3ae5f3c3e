"""A right solution to Algospot. The tests put their own lines in place of the mark."""

import heapq

# GLOBAL


def main() -> None:
    width, height = map(int, input().split())
    maze = [input() for _ in range(height)]
    walls = {(0, 0): 0}
    queue = [(0, 0, 0)]
    while queue:
        broken, row, column = heapq.heappop(queue)
        for down, right in (1, 0), (-1, 0), (0, 1), (0, -1):
            y, x = row + down, column + right
            if 0 <= y < height and 0 <= x < width and (y, x) not in walls:
                walls[y, x] = broken + int(maze[y][x])
                heapq.heappush(queue, (walls[y, x], y, x))
    print(walls[height - 1, width - 1])


main()
