// Wrong: it fills a table from the top left, but the cheapest way may have to go up or left.
#include "../../maze.h"

void search(const Maze &maze, std::vector<int> &walls) {
    for (int at = 0; at < maze.size(); at++)
        for (int to : maze.neighbours(at))
            if (to > at) walls[to] = std::min(walls[to], walls[at] + maze.cost(to));
}
