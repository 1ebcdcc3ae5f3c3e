// Wrong: a plain BFS finds the way of fewest steps, but a longer way can break fewer walls.
#include "../../maze.h"

void search(const Maze &maze, std::vector<int> &walls) {
    for (std::deque<int> queue{0}; !queue.empty(); queue.pop_front()) {
        for (int to : maze.neighbours(queue.front())) {
            if (walls[to] != UNREACHED) continue;
            walls[to] = walls[queue.front()] + maze.cost(to);
            queue.push_back(to);
        }
    }
}
